"""Tables in delimited text, ARFF and Parquet."""

import csv
import re
from collections.abc import Iterator
from pathlib import Path

from analysis.core.errors import UserError
from analysis.core.isolation import parse_isolated
from analysis.io.files import check_cells, check_unpacked, ending, open_binary, parsing, read_text
from analysis.io.options import Decisions
from analysis.io.registry import Format, refused
from analysis.io.tables.cells import excerpt
from analysis.io.tables.delimited import split_lists, split_text
from analysis.io.tables.grid import Grid
from analysis.io.tables.table import Table, table_of

TEXT_ENDINGS = (".csv", ".tsv", ".txt", ".ssv", ".tab", ".dat", ".data", ".edges", ".edgelist", ".edge")
MOST_TEXT_BYTES = 2**31
SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "bar": "|", "space": " "}
_ARFF_CELL = re.compile(r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|%.*""")


def read_delimited(path: Path, decisions: Decisions) -> Table:
    options = decisions.options
    decisions.offer("separator", "first_line", "header", "decimal")
    is_ragged = options.layout == "adjacency" or (ending(path) == ".adjlist" and not options.layout)
    split, separator = split_lists if is_ragged else split_text, SEPARATORS.get(options.separator or "")
    with parsing(path, "a table"):
        grid = split(read_text(path, decisions.notes), separator, options.first_line)
    return table_of(path.name, grid, decisions, usual_header=False if is_ragged else None)


def read_arff(path: Path, decisions: Decisions) -> Table:
    """scipy.io.arff is not used, as it refuses string attributes and names outside ASCII."""
    parts = re.split(r"(?im)^[ \t]*@data\b.*", read_text(path, decisions.notes), maxsplit=1)
    declared = re.findall(r"""(?im)^[ \t]*@attribute\s+(?:'([^']*)'|"([^"]*)"|([^\s{]+))""", parts[0])
    if len(parts) < 2 or not declared:
        raise UserError(f"{path.name} is not an ARFF file: it needs @ATTRIBUTE lines and then @DATA.")
    rows = [["".join(spellings) for spellings in declared]]
    with parsing(path, "ARFF"):
        for row in _arff_rows(parts[1]):
            if row[0].startswith("{"):
                raise UserError(f"{path.name} is sparse ARFF. Save it as ordinary ARFF or as CSV.")
            if len(row) != len(declared):
                content = excerpt(",".join(row))
                raise UserError(f"The row “{content}” has {len(row)} values for {len(declared)} attributes.")
            rows.append(["" if cell == "?" else cell for cell in row])
    table = Table.of_grid(path.name, Grid.of_rows(rows, separator=","), header=True)
    decisions.excerpt = table.excerpt()
    return table


def _arff_rows(text: str) -> Iterator[list[str]]:
    for line in text.split("\n"):
        if line := _ARFF_CELL.sub(lambda found: "" if found[0][0] == "%" else found[0], line).strip():
            quote = '"' if re.search(r'(^|,)\s*"', line) else "'"
            delimiter = "," if "," in line else "\t"
            reader = csv.reader(
                [line], delimiter=delimiter, quotechar=quote, escapechar="\\", skipinitialspace=True
            )
            yield [cell.strip() for cell in next(reader)]


def read_parquet(path: Path, decisions: Decisions) -> Table:
    table = parse_isolated(_parquet_table, path)
    decisions.excerpt = table.excerpt()
    return table


def _parquet_table(path: Path) -> Table:
    """pandas keeps a frame's row labels in a last column, which is put first as it would be in a CSV."""
    import pyarrow as pa
    from pyarrow.parquet import ParquetFile

    with open_binary(path) as file, parsing(path, "a Parquet file"):
        parquet = ParquetFile(file)
        facts = parquet.metadata
        check_cells(facts.num_rows, facts.num_columns)
        check_unpacked(sum(facts.row_group(group).total_byte_size for group in range(facts.num_row_groups)))
        found = parquet.read(use_threads=False)
        index = (found.schema.pandas_metadata or {}).get("index_columns", [])
        names = sorted(found.column_names, key=lambda name: name not in index)
        nested = [name for name in names if pa.types.is_nested(found[name].type)]
        columns = {
            re.sub(r"^__index_level_0__$", "", name): found[name] for name in names if name not in nested
        }
        if not columns or not len(found):
            raise UserError(f"{path.name} has no rows of numbers or text.")
        table = Table.of_columns(path.name, columns)
    if nested:
        table.notes.append(f"Left out the columns of lists or records: {', '.join(nested)}.")
    return table


FORMATS = [
    Format("a text table", (*TEXT_ENDINGS, ".adjlist", ".1d"), read_delimited, most_bytes=MOST_TEXT_BYTES),
    Format("ARFF", (".arff",), read_arff, most_bytes=2**29),
    Format("Parquet", (".parquet", ".pq"), read_parquet),
    refused((".rds", ".rdata", ".rda"), "In R, save a table with write.csv, or a graph as GraphML."),
    refused((".sav", ".dta", ".sas7bdat"), "Save the table as .csv or .xlsx."),
]
