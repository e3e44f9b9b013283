"""Reading and writing networks. Every decision and change that reading makes is in the network's notes."""

from analysis.io.arrays import read_arrays
from analysis.io.networks.joins import read_partition
from analysis.io.options import DecisionNeeded, ReadOptions
from analysis.io.reading import read, read_network
from analysis.io.tables.export import csv_text
from analysis.io.tables.reading import read_table
from analysis.io.writing import WRITE_ENDINGS, extra_names, renaming_notes, write_network

__all__ = [
    "WRITE_ENDINGS",
    "DecisionNeeded",
    "ReadOptions",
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
