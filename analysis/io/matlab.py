"""MATLAB files: up to version 7 through SciPy, and version 7.3, which is HDF5, through pymatreader."""

import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from analysis.core.arrays import Numbers
from analysis.io.files import parsing, unpacked_file

Arrays = dict[str, Numbers | sparse.sparray]


def read_matlab(path: Path) -> Arrays:
    """Damaged files crash these libraries, so call this through `parse_isolated`."""
    from pymatreader import read_mat
    from scipy.io import loadmat

    with unpacked_file(path) as plain, parsing(path, "a .mat file"), warnings.catch_warnings(action="ignore"):
        if is_checked_hdf5(plain):
            variables = dict(sorted(read_mat(plain, ignore_fields=["#subsystem#"]).items()))
        else:  # pymatreader would drop the axes of length 1, and so turn rows into columns
            variables = loadmat(plain, appendmat=False, spmatrix=False)
        names = [name for name in variables if not name.startswith("__")]
        return dict(pair for name in names for pair in _flattened(name, variables[name]))


def is_checked_hdf5(path: Path) -> bool:
    """Whether it is of version 7.3. One that points to other files is refused, as those would be read."""
    import h5py

    def check(node: Any) -> None:
        if isinstance(node, h5py.Group):
            leads_out = any(not isinstance(node.get(key, getlink=True), h5py.HardLink) for key in node)
            children = (node[key] for key in node if key != "#refs#" or node != root)
        else:
            leads_out = node.external or node.is_virtual
            children = (
                root[item] for item in (node[()].flat if node.dtype == object and not leads_out else ())
            )
        if leads_out:
            raise ValueError("it keeps its data in other files")
        for child in children:
            check(child)

    if is_hdf5 := h5py.is_hdf5(path):
        with h5py.File(path, "r") as root:
            check(root)
    return bool(is_hdf5)


def _flattened(name: str, value: Any) -> Iterator[tuple[str, Any]]:
    """SciPy gives structs and cells as arrays, and pymatreader as dictionaries and lists."""
    is_array = isinstance(value, np.ndarray)
    if isinstance(value, dict):
        for field in sorted(value):
            yield from _flattened(f"{name}.{field}", value[field])
    elif is_array and value.dtype.names:
        for number, record in enumerate(value.ravel(order="F"), 1):
            prefix = name if value.size == 1 else f"{name}.{number}"
            for field in value.dtype.names:
                yield from _flattened(f"{prefix}.{field}", record[field])
    elif isinstance(value, list) or (is_array and value.dtype == object):
        items = enumerate(value.ravel(order="F") if is_array else value, 1)
        parts = [part for number, item in items for part in _flattened(f"{name}.{number}", item)]
        if _are_strings(name, parts):
            yield name, np.array(["".join(array.ravel()) for _, array in parts])
        else:
            yield from parts
    elif isinstance(value, str):  # in UTF-16's units
        yield name, np.array([value.encode("utf-16", "surrogatepass").decode("utf-16")])
    elif sparse.issparse(value):
        yield name, value
    elif is_array or isinstance(value, int | float | complex):
        array = np.asarray(value)
        yield name, array if array.ndim > 1 or array.dtype.kind == "U" else array.reshape(-1, 1)


def _are_strings(name: str, parts: list[tuple[str, Any]]) -> bool:
    """A cell of strings becomes one vector. pymatreader gives an empty string as an empty array of floats."""
    texts = [own for key, own in parts if key.rpartition(".")[0] == name and not sparse.issparse(own)]
    sizes = [own.size for own in texts if own.dtype.kind == "U" or not own.size]
    return len(sizes) == len(parts) and any(own.dtype.kind == "U" for own in texts) and max(sizes) <= 1
