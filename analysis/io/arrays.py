"""Named arrays from NumPy and MATLAB files. Nothing is unpickled, and sizes are checked before reading."""

import io
import math
import re
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from analysis.core.errors import UserError
from analysis.core.isolation import parse_isolated
from analysis.core.limits import check_size
from analysis.io.files import check_unpacked, ending, open_binary, open_zip, parsing, stem
from analysis.io.matlab import Arrays, read_matlab

ARRAY_ENDINGS = (".npy", ".npz", ".mat")
_SPARSE_PARTS = re.compile("data|indices|indptr|row|col|coords|offsets|format|shape|_is_array")


@dataclass(frozen=True, eq=False)
class ArrayFile:
    path: Path
    arrays: Arrays


def read_arrays(path: Path | str) -> Arrays:
    """Every array by name: NumPy arrays, or SciPy sparse ones where the file stores them so.

    Fields of MATLAB structs get dotted names ("c.pdc"), and items of cells and struct arrays their number
    ("runs.2.pdc"). Version 7.3 loses its axes of length 1, and has vectors as columns.
    Text comes as a vector of strings. A .npy file's array is
    named after the file, and the matrix of `scipy.sparse.save_npz` is "adjacency".
    """
    path = Path(path)
    if ending(path) not in ARRAY_ENDINGS:
        raise UserError(f"{path.name} is not a file of arrays ({', '.join(ARRAY_ENDINGS)}).")
    with open_binary(path) as file, parsing(path, f"a {ending(path)} file"):
        if ending(path) == ".npy":
            return {stem(path): _read_npy(file, file.seek(0, io.SEEK_END))}
        arrays = parse_isolated(read_matlab, path) if ending(path) == ".mat" else _read_npz(file)
        check_unpacked(sum(array.size * array.dtype.itemsize for array in arrays.values()))
        for matrix in filter(sparse.issparse, arrays.values()):
            check_size(max(matrix.shape), matrix.size)
            if hasattr(matrix, "check_format"):
                matrix.check_format()  # compiled code trusts the indices
        return arrays


def strings_of(values: Any) -> list[str]:
    """An array of names, which NumPy and HDF5 may hold as bytes."""
    return [one.decode(errors="replace") if isinstance(one, bytes) else str(one) for one in np.ravel(values)]


def _read_npz(file: IO[bytes]) -> Arrays:
    archive = open_zip(file)
    names = [name.removesuffix(".npy") for name in archive.namelist() if name.endswith(".npy")]
    arrays = {name: read_member(archive, name) for name in names}
    if not {"format", "shape", "data"} <= set(names):
        return arrays
    check_size(int(arrays["shape"].max()), arrays["data"].size)
    arrays = {name: array for name, array in arrays.items() if not _SPARSE_PARTS.fullmatch(name)}
    file.seek(0)
    return arrays | {"adjacency": sparse.load_npz(file)}


def read_member(archive: zipfile.ZipFile, name: str) -> NDArray[Any]:
    """One array of a .npz."""
    member = archive.getinfo(f"{name}.npy")
    with archive.open(member) as file:
        return _read_npy(file, member.file_size)


def _read_npy(file: IO[bytes], size: int) -> NDArray[Any]:
    file.seek(0)
    npy = np.lib.format
    read_header = npy.read_array_header_1_0 if npy.read_magic(file) == (1, 0) else npy.read_array_header_2_0
    shape, _, dtype = read_header(file)
    if dtype.hasobject:
        raise UserError(
            "The file holds pickled Python objects, which could run code and are never loaded. "
            "Save plain arrays: numbers, or labels as np.array(labels, dtype=str). Of idtracker.ai's output, "
            "open trajectories.h5 or trajectories.csv."
        )
    claimed = math.prod(shape) * max(dtype.itemsize, 1)
    check_unpacked(claimed)
    if claimed > size:
        raise ValueError(f"its header claims {claimed:,} bytes, and it has {size:,}")
    file.seek(0)
    return npy.read_array(file, allow_pickle=False)
