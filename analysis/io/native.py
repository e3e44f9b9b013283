"""Eigenscope's own .npz: every field of a Network, uncompressed and without pickle.

The matrix is stored as `scipy.sparse.save_npz` stores it, so `scipy.sparse.load_npz` reads the file too.
The member "eigenscope" is JSON with the version and all the text.
"""

import json
from contextlib import AbstractContextManager, nullcontext
from dataclasses import asdict
from pathlib import Path
from typing import IO, Any
from zipfile import ZipFile

import numpy as np
from scipy import sparse

from analysis.core.errors import UserError
from analysis.core.limits import check_size
from analysis.core.network import Network, Origin, VoxelGrid
from analysis.core.notes import DIRECTION, MEANING_ASSUMED, SYNTHETIC, Note, code_of
from analysis.io.arrays import read_member
from analysis.io.files import open_zip, parsing

VERSION = 1
FACTS = "eigenscope"
_PARTS = ("data", "indices", "indptr")
_INCIDENCE = "incidence_"
_FIRST_RELEASE_NOTES = {
    SYNTHETIC: ("Synthetic",),
    DIRECTION: ("Read as directed", "Read as undirected"),
    MEANING_ASSUMED: ("The file doesn't say what its edges mean",),
}
File = Path | str | IO[bytes]


def save(network: Network, file: File) -> None:
    """Write to a path, whatever its ending, or to a binary file."""
    matrix = network.adjacency
    arrays: dict[str, Any] = {
        "format": np.array(b"csr"),
        "_is_array": np.array(True),
        "shape": np.array(matrix.shape),
        **{part: getattr(matrix, part) for part in _PARTS},
    }
    if network.incidence is not None:
        incidence = sparse.csr_array(network.incidence)
        arrays |= {_INCIDENCE + part: getattr(incidence, part) for part in _PARTS}
    if network.positions is not None:
        arrays["positions"] = network.positions
    texts = {}
    for place, (name, values) in enumerate(network.attributes.items()):
        if values.dtype == object:
            texts[name] = values.tolist()
        else:
            arrays[f"attribute_{place}"] = values
    facts = {
        "version": VERSION,
        "name": network.name,
        "labels": network.labels,
        "directed": bool(network.directed),
        "meaning": network.meaning,
        "attributes": list(network.attributes),
        "texts": texts,
        "grid": network.grid and asdict(network.grid),
        "origin": {"kind": network.origin.kind, "parameters": dict(network.origin.parameters)},
        "notes": network.notes,
        "note_codes": [code_of(note) for note in network.notes],
    }
    encoded = json.dumps(facts, default=lambda value: value.tolist()).encode()
    arrays[FACTS] = np.frombuffer(encoded, dtype=np.uint8)
    with _opened(file, "wb") as stream:
        np.savez(stream, allow_pickle=False, **arrays)


def load(file: File) -> Network:
    """Read what `save` wrote. A damaged file, or one from a newer version, is refused."""
    name = Path(file) if isinstance(file, Path | str) else Path("The file")
    with _opened(file, "rb") as stream, parsing(name, "a network saved by Eigenscope"):
        archive = open_zip(stream)
        facts = json.loads(read_member(archive, FACTS).tobytes())
        if facts["version"] > VERSION:
            raise UserError(
                f"{name.name} was saved by a newer Eigenscope (format {facts['version']}; this one reads "
                f"format {VERSION}). Update Eigenscope to open it."
            )
        labels = tuple(map(str, facts["labels"]))
        check_size(len(labels), archive.getinfo("data.npy").file_size // 8)
        if not labels or len(set(labels)) < len(labels):
            raise ValueError("its labels are missing or repeated")
        matrix = _read_matrix(archive, "", len(labels))
        _check_matrix(matrix, facts["directed"])
        attributes = {
            key: np.array(facts["texts"][key], dtype=object)
            if key in facts["texts"]
            else read_member(archive, f"attribute_{place}")
            for place, key in enumerate(facts["attributes"])
        }
        grid = facts["grid"]
        members = archive.namelist()
        incidence = None
        if f"{_INCIDENCE}data.npy" in members:
            incidence = _read_matrix(archive, _INCIDENCE, len(labels))
        codes = facts.get("note_codes") or map(_first_release_code, facts["notes"])
        return Network(
            adjacency=matrix,
            labels=labels,
            directed=bool(facts["directed"]),
            meaning=facts["meaning"],
            positions=read_member(archive, "positions") if "positions.npy" in members else None,
            attributes=attributes,
            grid=grid and VoxelGrid(tuple(grid["shape"]), tuple(map(tuple, grid["affine"]))),
            incidence=incidence,
            name=str(facts["name"]),
            origin=Origin(**facts["origin"]),
            notes=tuple(Note(str(text), str(code)) for text, code in zip(facts["notes"], codes, strict=True)),
        )


def _first_release_code(note: str) -> str:
    """Version 0.1 saved notes without codes, so there the words have to tell."""
    return next((code for code, starts in _FIRST_RELEASE_NOTES.items() if note.startswith(starts)), "")


def _read_matrix(archive: ZipFile, prefix: str, columns: int) -> sparse.csr_array:
    data, indices, starts = (read_member(archive, prefix + part) for part in _PARTS)
    matrix = sparse.csr_array((data, indices, starts), shape=(len(starts) - 1, columns))
    matrix.check_format()
    return matrix


def _check_matrix(matrix: sparse.csr_array, directed: bool) -> None:
    """The archive's checksums catch damage. This catches an edited matrix, without copying it."""
    weights = matrix.data
    if weights.dtype != np.float64 or not 0 < weights.min(initial=1) <= weights.max(initial=1) < np.inf:
        raise ValueError("its weights are not all positive and finite")
    if not matrix.has_canonical_format or matrix.diagonal().any():
        raise ValueError("it has repeated edges or self-loops")
    if not directed:
        probe = np.random.default_rng(0).random(matrix.shape[0])
        if not np.allclose(matrix @ probe, probe @ matrix, rtol=1e-8, atol=0):
            raise ValueError("it is marked undirected, but its matrix is not symmetric")


def check_incidence(network: Network, name: str) -> None:
    """For a file from outside. Solvers use the incidence in place of the matrix, so the two must agree."""
    if (incidence := network.incidence) is None:
        return
    probe = np.random.default_rng(0).random(network.node_count)
    with_loops = network.adjacency @ probe + incidence.power(2).sum(axis=0) * probe
    if not np.allclose(with_loops, (incidence @ probe) @ incidence, rtol=1e-8, atol=0):
        raise UserError(f"{name} is damaged or was edited: its streamlines do not give its edges.")


def _opened(file: File, mode: str) -> AbstractContextManager[IO[bytes]]:
    return Path(file).open(mode) if isinstance(file, Path | str) else nullcontext(file)
