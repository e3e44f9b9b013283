"""Reading and writing networks. Every decision and change that reading makes is in the network's notes."""

from analysis.io.arrays import read_arrays
from analysis.io.joins import attach_nodes, read_partition
from analysis.io.options import DecisionNeeded, ReadOptions
from analysis.io.reading import READ_ENDINGS, Reading, read, read_network
from analysis.io.tables import Table, csv_text, read_table
from analysis.io.writing import WRITE_ENDINGS, extra_names, renaming_notes, write_network

__all__ = [
    "READ_ENDINGS",
    "WRITE_ENDINGS",
    "DecisionNeeded",
    "ReadOptions",
    "Reading",
    "Table",
    "attach_nodes",
    "csv_text",
    "extra_names",
    "read",
    "read_arrays",
    "read_network",
    "read_partition",
    "read_table",
    "renaming_notes",
    "write_network",
]
