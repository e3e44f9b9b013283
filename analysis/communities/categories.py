"""Communities beside groups that the user already knows, such as a node file's column."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from analysis.anatomy.region_names import YEO, node_names, yeo_columns
from analysis.communities.levels import Level
from analysis.communities.modularity import with_singletons
from analysis.core.arrays import Ints
from analysis.core.errors import UserError
from analysis.core.network import Network
from analysis.core.node_table import MOST_CATEGORIES, Column, attribute_columns
from analysis.core.text import counted, listed
from analysis.io.tables.cells import cell_text


@dataclass(frozen=True, eq=False)
class CategoryComparison:
    """How well communities match known categories.

    `ami` is the adjusted mutual information and `ari` the adjusted Rand index: 1 for the same groups, and
    about 0 for unrelated ones. `overlaps` counts the nodes in each community (rows) and category (columns,
    largest first). `left_out` counts the nodes that have no category.
    """

    ami: float
    ari: float
    overlaps: pd.DataFrame
    left_out: int

    def summary(self) -> str:
        """The two scores in a sentence, and how many nodes were left out."""
        scores = f"Adjusted mutual information {self.ami:z.3f}, adjusted Rand index {self.ari:z.3f}."
        missing = f" Left out: {counted(self.left_out, 'node')} with no category."
        return scores + (missing if self.left_out else "")


def compare_with_categories(community: Ints, categories: ArrayLike) -> CategoryComparison:
    """Compare communities with groups that you know already.

    `community` and `categories` have shape (n,). A node whose community is 0 counts as alone. A category is a
    word or a number, and there must be 2 to 1,000 of them; "", None and NaN are missing. Returns a
    `CategoryComparison`.

    >>> compare_with_categories(np.array([1, 1, 2, 2]), ["a", "a", "b", "b"]).ami
    1.0
    """
    from sklearn.metrics import adjusted_mutual_info_score, adjusted_rand_score

    values = pd.Series(np.asarray(categories, dtype=object))
    if len(values) != len(community):
        raise UserError(
            f"There are {counted(len(values), 'category', 'categories')} for {len(community):,} nodes."
        )
    known = (values.notna() & (values != "")).to_numpy()
    codes, names = pd.factorize(values[known].map(cell_text), sort=True)
    if not 2 <= len(names) <= MOST_CATEGORIES:
        raise UserError(
            f"A comparison needs 2 to {MOST_CATEGORIES:,} categories, and there are {len(names):,}."
        )
    numbers = np.asarray(community)[known]
    rows, places = np.unique(numbers, return_inverse=True)
    counts = np.bincount(places * len(names) + codes, minlength=rows.size * len(names)).reshape(rows.size, -1)
    order = np.argsort(-counts.sum(axis=0), kind="stable")
    overlaps = pd.DataFrame(counts[:, order], pd.Index(rows, name="Community"), names[order])
    groups = with_singletons(numbers)
    ami, ari = adjusted_mutual_info_score(codes, groups), adjusted_rand_score(codes, groups)
    return CategoryComparison(float(ami), float(ari), overlaps, int(np.count_nonzero(~known)))


def categories_of(network: Network, name: str) -> NDArray[Any]:
    """The user's column of this name, in any letter case, if it can be groups, or the Yeo networks."""
    columns = {column.key: column.values for column in yeo_columns(node_names(network))}
    columns |= {column.label: column.values for column in attribute_columns(network) if column.can_group}
    matches = [name] if name in columns else [own for own in columns if own.casefold() == name.casefold()]
    if len(matches) != 1:
        own = f"It has: {listed(list(columns), 12)}." if columns else "A node file can bring one."
        raise UserError(f"The network has no category column “{name}”. {own}")
    return columns[matches[0]]


def category_columns(level: Level) -> dict[str, Column]:
    """By label, the groups that are known in advance."""
    return {one.label: one for one in level.nodes if one.key == YEO or (one.is_users and one.can_group)}


def compare_with_column(level: Level, column: str) -> CategoryComparison:
    """`column` is one of the `category_columns`."""
    if (found := category_columns(level).get(column)) is None:
        raise UserError(f"The network has no column “{column}”.")
    return compare_with_categories(level.communities.community, found.values)
