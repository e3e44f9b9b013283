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
_COMPRESSED = 15
_DEEPEST = 16


def read_matlab(file: IO[bytes]) -> dict[str, Any]:
    from scipy import io

    version = io.matlab.matfile_version(file)[0]
    if version == 2:
        import h5py

        with h5py.File(file, "r") as root:
            return dict(_Hdf5(root).fields("", root, 0))
    if version == 1:
        _check_compressed(file)
    for _, shape, kind in io.whosmat(file):
        if kind not in ("sparse", "logical"):
            check_unpacked(8 * math.prod(shape))
    variables = io.loadmat(file, spmatrix=False)
    return {
        name: array
        for variable, value in variables.items()
        if not variable.startswith("__")
        for name, array in _flattened(variable, value)
    }


def _check_compressed(file: IO[bytes]) -> None:
    """Measure what the variables unpack to, which SciPy would learn only by holding it."""
    file.seek(_HEADER_BYTES - 2)
    order = "<" if file.read(2) == b"IM" else ">"
    total = 0
    while len(tag := file.read(8)) == 8:
        kind, size = struct.unpack(f"{order}II", tag)
        end = file.tell() + size
        stream = zlib.decompressobj()
        while kind == _COMPRESSED and (packed := file.read(min(2**14, end - file.tell()))):
            total += len(stream.decompress(packed))
            check_unpacked(total)
        file.seek(end)
    file.seek(0)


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
