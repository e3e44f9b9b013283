"""MATLAB files: up to version 7 through SciPy, and version 7.3, which is HDF5, through h5py."""

import math
import struct
import zlib
from collections.abc import Iterator
from typing import IO, Any

import numpy as np
from scipy import sparse

from analysis.formats.files import check_unpacked
from analysis.limits import check_size

Named = Iterator[tuple[str, Any]]
_HEADER_BYTES = 128
# The codes of version 5: types of element, and then classes of array.
_ARRAY, _COMPRESSED = 14, 15
_ELEMENT_TYPES = {1, 2, 3, 4, 5, 6, 7, 9, 12, 13, _ARRAY, 16, 17, 18}
_CONTAINERS, _SPARSE, _OPAQUE = (1, 2, 3, 16), 5, (17,)
_DEEPEST = 16


def read_matlab(file: IO[bytes]) -> dict[str, Any]:
    from scipy import io

    version = io.matlab.matfile_version(file)[0]
    if version == 2:
        import h5py

        with h5py.File(file, "r") as root:
            return dict(_Hdf5(root).fields("", root, 0))
    if version == 1:
        _check_variables(file)
    else:
        for _, shape, _ in io.whosmat(file):
            check_size(max(shape))
    variables = io.loadmat(file, spmatrix=False)
    return {
        name: array
        for variable, value in variables.items()
        if not variable.startswith("__")
        for name, array in _flattened(variable, value)
    }


def _check_variables(file: IO[bytes]) -> None:
    """SciPy learns what a variable unpacks to only by holding it, and crashes on some damaged elements."""
    file.seek(_HEADER_BYTES - 2)
    order = "<" if file.read(2) == b"IM" else ">"
    total = 0
    for kind, content in _elements(memoryview(file.read()), order):
        if kind == _COMPRESSED:
            stream = zlib.decompressobj()
            for start in range(0, len(content), 2**14):
                total += len(stream.decompress(content[start : start + 2**14]))
                check_unpacked(total)
            content = memoryview(zlib.decompressobj().decompress(content))[8:]
        _check_array(content, order)
    file.seek(0)


def _elements(data: memoryview, order: str) -> Iterator[tuple[int, memoryview]]:
    """The type and content of each element. One of up to 4 bytes shares 8 bytes with its tag."""
    start = 0
    while start + 8 <= len(data):
        kind, size = struct.unpack_from(f"{order}II", data, start)
        if kind >> 16:
            yield kind & 0xFFFF, data[start + 4 : start + 4 + (kind >> 16)]
            start += 8
        elif size > len(data) - start and kind != _ARRAY:
            raise ValueError(f"an element claims {size:,} bytes, more than the file holds")
        else:
            yield kind, data[start + 8 : start + 8 + size]
            start += 8 + size + (0 if kind == _COMPRESSED else -size % 8)


def _check_array(data: memoryview, order: str) -> None:
    """An array is its flags, shape and name, and then either other arrays or its values."""
    if not data:
        return
    parts = list(_elements(data, order))
    (flags,) = struct.unpack_from(f"{order}I", parts[0][1])
    family, is_complex = flags & 0xFF, bool(flags & 0x800)
    if len(parts[0][1]) != 8 or any(kind not in _ELEMENT_TYPES for kind, _ in parts):
        raise ValueError("it has an element of an unknown type")
    children = [content for kind, content in parts if kind == _ARRAY]
    if family not in _OPAQUE:
        shape = np.frombuffer(parts[1][1], f"{order}i4").tolist()
        size = math.prod(shape)
        if len(shape) < 2 or (family != _SPARSE and size > max(len(data), 2**16)):
            raise ValueError(f"an array claims {size:,} values, more than the file holds")
        if family not in _CONTAINERS and (children or len(parts) < 4 + 2 * (family == _SPARSE) + is_complex):
            raise ValueError("an array lacks its values")
    for child in children:
        _check_array(child, order)


def _flattened(name: str, value: Any) -> Named:
    if sparse.issparse(value):
        yield name, _checked_sparse(value)
    elif not isinstance(value, np.ndarray):
        return
    elif value.dtype.names:
        for number, record in enumerate(value.ravel(order="F"), 1):
            prefix = name if value.size == 1 else f"{name}.{number}"
            for field in value.dtype.names:
                yield from _flattened(f"{prefix}.{field}", record[field])
    elif value.dtype == object:
        items = enumerate(value.ravel(order="F"), 1)
        yield from _cell(
            name, [part for number, item in items for part in _flattened(f"{name}.{number}", item)]
        )
    else:
        yield name, value


def _cell(name: str, parts: list[tuple[str, Any]]) -> Named:
    """A cell of strings is one vector; any other cell gives its items."""
    direct = all(key.rpartition(".")[0] == name for key, _ in parts)
    if parts and direct and all(array.dtype.kind == "U" and array.size <= 1 for _, array in parts):
        yield name, np.array(["".join(array.ravel()) for _, array in parts])
    else:
        yield from parts


def _checked_sparse(matrix: Any) -> Any:
    check_size(max(matrix.shape), matrix.nnz)
    if hasattr(matrix, "check_format"):
        matrix.check_format()
    return matrix


class _Hdf5:
    """Walks a version 7.3 file, keeping count of what it has read. Links to other files are not followed."""

    def __init__(self, root: Any) -> None:
        self.root = root
        self.total = 0

    def fields(self, prefix: str, group: Any, depth: int) -> Named:
        for key in group:
            if not key.startswith("#") and (child := self._child(group, key)) is not None:
                yield from self._variable(prefix + key, child, depth + 1)

    def _variable(self, name: str, node: Any, depth: int) -> Named:
        if depth > _DEEPEST:
            raise ValueError("its structs are nested too deeply")
        self._count(2**14)  # so that references that fan out can't go on for ever
        kind = np.bytes_(node.attrs.get("MATLAB_class", b"")).decode()
        if "MATLAB_sparse" in node.attrs:
            yield name, self._sparse(node)
        elif not hasattr(node, "dtype"):
            yield from self.fields(f"{name}.", node, depth)
        elif node.attrs.get("MATLAB_empty"):
            yield name, np.empty(0, dtype=str if kind == "char" else float)
        elif node.dtype == object:
            items = enumerate(self._values(node).ravel(), 1)
            parts = (self._variable(f"{name}.{number}", self.root[item], depth + 1) for number, item in items)
            yield from _cell(name, [pair for part in parts for pair in part])
        elif kind == "char":
            rows = np.atleast_2d(self._values(node).T).astype("<u2")
            yield name, np.array([row.tobytes().decode("utf-16-le") for row in rows])
        elif "MATLAB_object_decode" not in node.attrs:
            yield name, self._values(node).T

    def _sparse(self, group: Any) -> Any:
        starts, rows, values = (
            np.empty(0, dtype=int)
            if (child := self._child(group, key)) is None
            else self._values(child).ravel()
            for key in ("jc", "ir", "data")
        )
        shape = (int(group.attrs["MATLAB_sparse"]), len(starts) - 1)
        check_size(max(shape))
        return _checked_sparse(sparse.csc_array((values, rows.astype(int), starts.astype(int)), shape=shape))

    def _values(self, dataset: Any) -> Any:
        if dataset.external or dataset.is_virtual:
            raise ValueError("it keeps its data in other files")
        self._count(dataset.size * dataset.dtype.itemsize)
        values = np.asarray(dataset[()])
        return values["real"] + 1j * values["imag"] if values.dtype.names == ("real", "imag") else values

    def _count(self, size: int) -> None:
        self.total += size
        check_unpacked(self.total)

    @staticmethod
    def _child(group: Any, key: str) -> Any:
        import h5py

        return group[key] if isinstance(group.get(key, getlink=True), h5py.HardLink) else None
