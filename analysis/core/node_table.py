"""Named columns with one value a node. Any of them can be a colour, a table's column or an export's."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from analysis.core.conversion import is_whole_column
from analysis.core.network import Network

Kind: TypeAlias = Literal["category", "number", "whole number", "text"]
USERS = "attribute:"
"""The start of the key of a user's column, which keeps it apart from ours of the same name."""
MOST_CATEGORIES = 1_000


@dataclass(frozen=True, eq=False)
class Column:
    """`key` is for links, exports and JSON, and `label` for people. A missing value is NaN or ""."""

    key: str
    label: str
    kind: Kind
    values: NDArray[Any]
    help: str = ""

    @property
    def is_users(self) -> bool:
        return self.key.startswith(USERS)

    @property
    def can_group(self) -> bool:
        """Whether it sorts the nodes into a few groups."""
        return self.kind == "category" or (self.kind == "whole number" and _has_groups(self.values))


@dataclass(frozen=True, eq=False)
class NodeTable:
    labels: tuple[str, ...]
    columns: tuple[Column, ...]

    def __iter__(self) -> Iterator[Column]:
        return iter(self.columns)

    def get(self, key: str | None) -> Column | None:
        return next((column for column in self if column.key == key), None)

    def computed(self) -> dict[str, NDArray[Any]]:
        """Our columns by key: what an export or JSON adds to the user's."""
        return {column.key: column.values for column in self if not column.is_users}

    def headings(self) -> dict[str, str]:
        """Each key's label. A user's label that is one of ours too is marked as theirs."""
        ours = {"node", *(column.label.casefold() for column in self if not column.is_users)}
        return {
            column.key: column.label
            + (" (yours)" if column.is_users and column.label.casefold() in ours else "")
            for column in self
        }

    def frame(self) -> pd.DataFrame:
        """One row a node, indexed by its place in the network. ``attrs["help"]`` explains the headings."""
        headings = self.headings()
        table = pd.DataFrame({"Node": np.array(self.labels, dtype=object)})
        for column in self:
            is_whole = column.kind == "whole number"
            table[headings[column.key]] = (
                pd.array(column.values, dtype="Int64") if is_whole else column.values
            )
        table.attrs["help"] = {headings[column.key]: column.help for column in self}
        return table


def attribute_columns(network: Network) -> list[Column]:
    """The user's own columns, each with the kind that its values have."""
    return [Column(USERS + name, name, _kind(values), values) for name, values in network.attributes.items()]


def _kind(values: NDArray[Any]) -> Kind:
    if values.dtype == object:
        return "category" if _has_groups(values) else "text"
    return "whole number" if is_whole_column(values) else "number"


def _has_groups(values: NDArray[Any]) -> bool:
    known = values[values != ""] if values.dtype == object else values[~np.isnan(values)]
    return 2 <= pd.unique(known).size <= min(MOST_CATEGORIES, known.size - 1)
