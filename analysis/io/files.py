"""Opening users' files within the limits on size, and turning a parser's failure into a message."""

import gzip
import io
import logging
import re
import tempfile
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path, PurePath, PureWindowsPath
from typing import IO

from defusedxml import DefusedXmlException

from analysis.core import limits
from analysis.core.errors import UserError

CHUNK_BYTES = 2**22
MOST_TEXT_PACKING = 100
SMALL_TEXT_BYTES = 2**23
MOST_COLUMNS = 250_000
SPECIAL_CHARACTER = re.compile(r"[^\w.+ ()-]")
Paths = Path | str | Sequence[Path | str]


def distinct_paths(paths: Paths) -> list[Path]:
    given = list(dict.fromkeys(map(Path, [paths] if isinstance(paths, Path | str) else paths)))
    if not given:
        raise UserError("No file was given.")
    return given


def ending(path: PurePath) -> str:
    """The ending that names the format: ".csv" for "Edges.CSV.gz"."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def stem(path: Path) -> str:
    return Path(path.stem).stem if path.suffix.lower() == ".gz" else path.stem


def plain_name(name: str) -> str:
    """A name with no folder and no special meaning on any system. Readers need its ending."""
    plain = SPECIAL_CHARACTER.sub("_", PureWindowsPath(name).name)
    plain = plain.encode()[-200:].decode(errors="ignore").strip(". ") or "file"
    return f"_{plain}" if re.match(r"(?i)(con|prn|aux|nul|com\d|lpt\d) *(\.|$)", plain) else plain


def check_unpacked(size: int) -> None:
    if size > limits.MAX_UNPACKED_BYTES:
        raise UserError(f"The file unpacks to more than the limit of {_bytes(limits.MAX_UNPACKED_BYTES)}.")


def check_text_packing(size: int, path: Path) -> None:
    """Text takes several times its size to read, so a small file must not unpack to a great deal of it."""
    if size > _most_text(path):
        raise UserError(
            f"{path.name} unpacks to more than {MOST_TEXT_PACKING} times its size, which is past the limit. "
            "If it is what you meant, unpack it or save it as plain text first."
        )


def _most_text(path: Path) -> int:
    return max(SMALL_TEXT_BYTES, MOST_TEXT_PACKING * path.stat().st_size)


def check_cells(rows: int, columns: int) -> None:
    """Refuse a table before it is laid out in memory, at 8 bytes a cell."""
    if columns > MOST_COLUMNS:
        raise UserError(
            f"A row of {columns:,} cells is past the limit of {MOST_COLUMNS:,}. "
            "Give each edge, node or sample a row of its own."
        )
    if rows > limits.MAX_EDGES or 8 * rows * columns > limits.MAX_UNPACKED_BYTES:
        raise UserError(f"A table of {rows:,} rows and {columns:,} columns is past the limit on size.")


@contextmanager
def parsing(path: Path, kind: str) -> Iterator[None]:
    """Libraries raise all manner of exceptions on a damaged file; each becomes a refusal."""
    try:
        yield
    except UserError:
        raise
    except DefusedXmlException:
        raise UserError(f"{path.name} declares XML entities, which are not accepted.") from None
    except MemoryError as error:
        raise UserError(f"{path.name} needs more memory than there is for reading it.") from error
    except Exception as error:
        cause = " ".join(str(error).split())[:200].rstrip(".") or type(error).__name__
        raise UserError(f"{path.name} is damaged, or is not {kind}: {cause}.") from error


def check_file(path: Path, most_bytes: int | None = None, kind: str = "a file") -> None:
    """Refuse a file that is missing, empty, or past the limit for its `kind`, before any of it is parsed."""
    if not path.is_file():
        raise UserError(f"{path} is a folder, not a file." if path.is_dir() else f"There is no file {path}.")
    size, limit = path.stat().st_size, min(most_bytes or limits.MAX_FILE_BYTES, limits.MAX_FILE_BYTES)
    if size == 0:
        raise UserError(f"{path.name} is empty.")
    if path.suffix.lower() == ".gz" and most_bytes and most_bytes < _most_text(path):
        size = _unpacked_size(path, limit)
    if size > limit:
        raise UserError(f"{path.name} is past the limit of {_bytes(limit)} for {kind}.")


def _unpacked_size(path: Path, enough: int) -> int:
    """The size that gzip records wraps at 4 GiB and can lie, so it is measured without keeping anything."""
    with parsing(path, "a gzip file"), gzip.open(path) as packed:
        while packed.read(CHUNK_BYTES) and packed.tell() <= enough:
            pass
        return packed.tell()


def open_binary(path: Path, *, is_text: bool = False) -> IO[bytes]:
    """The file's content, unpacked if it ends in .gz."""
    check_file(path)
    if path.suffix.lower() != ".gz":
        try:
            return path.open("rb")
        except OSError as error:
            raise UserError(f"{path.name} can't be opened: {error.strerror}.") from None
    size = _unpacked_size(path, _most_text(path) if is_text else limits.MAX_UNPACKED_BYTES)
    check_unpacked(size)
    if is_text:
        check_text_packing(size, path)
    with gzip.open(path) as packed:
        return io.BytesIO(packed.read())


def open_zip(file: IO[bytes]) -> zipfile.ZipFile:
    """zipfile never gives more of a member than its declared size, so the declarations can be trusted."""
    archive = zipfile.ZipFile(file)
    check_unpacked(sum(member.file_size for member in archive.infolist()))
    return archive


@contextmanager
def unpacked_file(path: Path) -> Iterator[Path]:
    """For a library that takes only a path: the file itself, or a copy without the gzip."""
    if path.suffix.lower() != ".gz":
        yield path
        return
    with open_binary(path) as file, tempfile.TemporaryDirectory() as folder:
        (copy := Path(folder) / path.stem).write_bytes(file.read())
        yield copy


def read_text(path: Path, notes: list[str]) -> str:
    """The text with every line end as a line feed. A note says so if it was not Unicode."""
    from bs4.dammit import UnicodeDammit

    logging.getLogger("bs4.dammit").setLevel(logging.ERROR)  # the refusal below says the same
    with open_binary(path, is_text=True) as file:
        decoded = UnicodeDammit(file.read(), user_encodings=["utf-8", "windows-1252"])
    text, encoding = decoded.unicode_markup or "", str(decoded.original_encoding)
    is_sound = encoding.startswith(("utf", "windows-1252")) and not decoded.contains_replacement_characters
    if not is_sound or "\0" in text:
        raise UserError(
            f"{path.name} is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8 if it is a table, "
            "or else give it the ending of its format."
        )
    if encoding == "windows-1252":
        notes.append(f"Read {path.name} as Windows-1252 text. If names look wrong, save it as UTF-8.")
    text = text.lstrip("\ufeff")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def first_lines(path: Path, count: int = 10) -> list[str]:
    """The start of a file, good enough to tell its format by: NULs and other bytes than ASCII are dropped."""
    with (
        suppress(OSError, EOFError, zlib.error),
        (gzip.open if path.suffix.lower() == ".gz" else open)(path, "rb") as file,
    ):
        return file.read(2**16).replace(b"\0", b"").decode("ascii", "ignore").strip().splitlines()[:count]
    return []


def _bytes(size: int) -> str:
    return f"{size / 2**30:.3g} GiB" if size >= 2**30 else f"{size / 2**20:.3g} MiB"
