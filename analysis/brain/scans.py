"""Where a scan comes from. Its network is loaded only when it is needed."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeAlias

from analysis.core.errors import UserError
from analysis.core.files import FileVersion
from analysis.core.network import Network
from analysis.core.versions import digest
from analysis.generators.phantom import BrainParameters, phantom, phantom_name
from analysis.io import DecisionNeeded, ReadOptions, read
from analysis.io.networks.joins import NodeFile


@dataclass(frozen=True)
class Scan:
    """One scan for `identify` or `compare_scans`, whose network is loaded only when it is needed.

    `source` is a path, a phantom's parameters or a `Network`, and `name` is what notes call it. A path is
    read with `options`, and joined to `nodes_files`. `from_file` sets all four.
    """

    source: Path | BrainParameters | Network
    name: str
    options: ReadOptions = field(default_factory=ReadOptions)
    nodes_files: tuple[NodeFile, ...] = ()

    @classmethod
    def from_file(cls, path: Path | str, nodes_files: Iterable[Path | str] = (), **options: Any) -> "Scan":
        """The scan in the file at `path`, with labels and positions from any `nodes_files`.

        `options` are the fields of `ReadOptions`, such as voxel_size=1.
        """
        reading = ReadOptions.from_keywords(options)
        described = tuple(NodeFile(Path(file).absolute(), reading.of_node_files()) for file in nodes_files)
        return cls(Path(path).absolute(), Path(path).name, reading, described)

    @classmethod
    def of(cls, source: "ScanLike") -> "Scan":
        """A `source` that is a path, a `Network` or a phantom's parameters, as a `Scan`."""
        if isinstance(source, Scan):
            return source
        if isinstance(source, BrainParameters | Network):
            return cls(source, source.name if isinstance(source, Network) else phantom_name(source))
        return cls.from_file(source)

    def load(self) -> Network:
        """Its network, which is read or built at each call."""
        if not isinstance(self.source, Path):
            return self.source if isinstance(self.source, Network) else phantom(self.source)
        try:
            return read(self.source, self.options, nodes_file=self.nodes_files)
        except DecisionNeeded as asked:  # among many files, a refusal must say which one it is about
            raise DecisionNeeded(
                f"{self.name}: {asked}", asked.option, asked.choices, asked.pattern
            ) from None
        except UserError as refusal:
            raise UserError(f"{self.name}: {refusal}") from None

    def identity(self) -> str:
        """A hash of the content, so that a changed file is summarised again and a moved one is not."""
        if not isinstance(self.source, Path):
            return digest(self.source.fingerprint if isinstance(self.source, Network) else self.source)
        paths = (self.source, *(file.path for file in self.nodes_files))
        contents = [(path.suffixes, file_digest(path)) for path in paths]
        return digest(contents, self.options, [file.options for file in self.nodes_files])


ScanLike: TypeAlias = Scan | Path | str | BrainParameters | Network


def file_digest(path: Path) -> str:
    """A hash of the file's content."""
    if not path.is_file():
        raise UserError(f"{path} is a folder, not a file." if path.is_dir() else f"There is no file {path}.")
    return _digest_of(FileVersion.of(path))


@lru_cache(4096)
def _digest_of(version: FileVersion) -> str:
    with version.path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def identical_names(contents: Iterable[tuple[str, str]]) -> list[list[str]]:
    """From pairs of a name and a hash, the first few sets of names that share one."""
    names: dict[str, list[str]] = {}
    for name, content in contents:
        names.setdefault(content, []).append(name)
    return [same for same in names.values() if len(same) > 1][:5]
