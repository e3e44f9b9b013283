"""Opening users' files within the limits on size, and turning a parser's failure into a message."""

import gzip
import io
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO
from xml.parsers import expat

from analysis import limits
from analysis.errors import UserError

CHUNK_BYTES = 2**22
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def ending(path: Path) -> str:
    """The ending that names the format: ".csv" for "Edges.CSV.gz"."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def stem(path: Path) -> str:
    return Path(path.stem).stem if path.suffix.lower() == ".gz" else path.stem


def check_unpacked(size: int) -> None:
    if size > limits.MAX_UNPACKED_BYTES:
        raise UserError(f"The file unpacks to more than the limit of {_gib(limits.MAX_UNPACKED_BYTES)}.")


def check_cells(rows: int, columns: int) -> None:
    """Refuse a table before it is laid out in memory, at 8 bytes a cell."""
    if rows > limits.MAX_EDGES or 8 * rows * columns > limits.MAX_UNPACKED_BYTES:
        raise UserError(f"A table of {rows:,} rows and {columns:,} columns is past the limit on size.")


@contextmanager
def parsing(path: Path, kind: str) -> Iterator[None]:
    """Libraries raise all manner of exceptions on a damaged file; each becomes a refusal."""
    try:
        yield
    except UserError:
        raise
    except Exception as error:
        cause = " ".join(str(error).split())[:200].rstrip(".") or type(error).__name__
        raise UserError(f"{path.name} is damaged, or is not {kind}: {cause}.") from error


def open_binary(path: Path) -> IO[bytes]:
    """The file's content, unpacked if it ends in .gz."""
    if not path.is_file():
        raise UserError(f"{path} is a folder, not a file." if path.is_dir() else f"There is no file {path}.")
    size = path.stat().st_size
    if size > limits.MAX_FILE_BYTES:
        raise UserError(f"{path.name} is past the limit of {_gib(limits.MAX_FILE_BYTES)} for a file.")
    if size == 0:
        raise UserError(f"{path.name} is empty.")
    if path.suffix.lower() != ".gz":
        try:
            return path.open("rb")
        except OSError as error:
            raise UserError(f"{path.name} can't be opened: {error.strerror}.") from None
    with parsing(path, "a gzip file"), gzip.open(path) as packed:
        # The size that gzip records wraps at 4 GiB and can lie, so measure before keeping anything.
        while packed.read(CHUNK_BYTES):
            check_unpacked(packed.tell())
        packed.seek(0)
        return io.BytesIO(packed.read())


def open_zip(file: IO[bytes]) -> zipfile.ZipFile:
    """zipfile never gives more of a member than its declared size, so the declarations can be trusted."""
    archive = zipfile.ZipFile(file)
    check_unpacked(sum(member.file_size for member in archive.infolist()))
    return archive


def read_text(path: Path) -> tuple[str, list[str]]:
    """The text with every line end as a line feed, and a note if it was not Unicode."""
    from charset_normalizer import from_bytes

    with open_binary(path) as file:
        matches = from_bytes(file.read(), cp_isolation=_ENCODINGS, threshold=100, preemptive_behaviour=False)
    # Its own ranking goes wrong on short files: it reads "Zoë" as Urdu, and Vietnamese UTF-8 as Windows-1252.
    match = min(matches, key=lambda match: _ENCODINGS.index(match.encoding), default=None)
    if match is None or "\0" in (text := str(match)):
        raise UserError(f"{path.name} is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.")
    notes = []
    if match.encoding == "cp1252" and not text.isascii():
        notes.append(f"Read {path.name} as Windows-1252 text. If names look wrong, save it as UTF-8.")
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n"), notes


def refuse_entities(file: IO[bytes]) -> None:
    """XML entities can swell to gigabytes or pull in other files. They are declared before the root."""

    def refuse(*_: object) -> None:
        raise UserError("The file declares XML entities, which are not accepted. Export it without them.")

    def stop(*_: object) -> None:
        raise StopIteration

    parser = expat.ParserCreate()
    parser.EntityDeclHandler = refuse
    parser.StartElementHandler = stop
    with suppress(StopIteration):
        parser.ParseFile(file)


def _gib(size: int) -> str:
    return f"{size / 2**30:.3g} GiB"
