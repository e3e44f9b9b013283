"""A network from positions: each point follows its nearest neighbours."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from analysis.core.arrays import Floats
from analysis.core.errors import UserError
from analysis.core.limits import check_size
from analysis.core.network import Network, numbered
from analysis.core.text import counted
from analysis.generators.outdegree import check_outdegree
from analysis.generators.watching import Watching
from analysis.io.geography import projected
from analysis.io.networks.draft import unique_labels
from analysis.io.networks.node_tables import NODE_ROLES, node_attributes, node_positions
from analysis.io.options import Decisions
from analysis.io.tables.names import ID_NAMES, LABEL_NAMES
from analysis.io.tables.roles import Roles
from analysis.io.tables.table import Table

_MOST_OFFERED_NEIGHBOURS = 30


def read_positions(table: Table, decisions: Decisions) -> Network:
    roles = Roles(table, decisions, *(role for role in NODE_ROLES if role != "key"))
    starts_with_names = not table.is_numeric(0) or (table.width == 4 and not table.has_header)
    label = roles.take("label", table.find(*LABEL_NAMES, *ID_NAMES), 0 if starts_with_names else None)
    positions = node_positions(roles, any_axes=True)
    if positions is None:
        raise roles.question(f"{table.name} has no columns named x and y.", "x", "y")
    if (lacking := table.lines[~np.isfinite(positions).all(axis=1)]).size:
        raise UserError(f"Line {lacking[0]:,} of {table.name} lacks a finite position.")
    if "latitude" in roles.taken.values():
        positions = projected(positions, table.name, decisions.notes)
    labels: Sequence[str] = numbered(len(table))
    if label is not None:
        names = table.text(label).tolist()
        if 2 * len(set(names)) <= len(table):
            raise UserError(
                f"{table.name} gives each node several positions, as tracks do. Keep one frame, or give "
                "columns the roles animal and time."
            )
        labels = unique_labels(names, labels, decisions.notes)
    return from_positions(positions, decisions, labels=labels, attributes=node_attributes(roles))


def from_positions(
    positions: Floats, decisions: Decisions, headings: Floats | None = None, **details: Any
) -> Network:
    """Each point follows its neighbours. The user is asked for k, if the rule needs it."""
    size, options = len(positions), decisions.options
    check_size(size, size * min(options.k or 0, size))
    if size < 2:
        raise UserError("A network from positions needs at least 2 of them.")
    if options.blind_angle and headings is None:
        raise UserError("A blind angle needs headings, and so tracks. This file has one position for each.")
    rule = decisions.settle("rule", "radius" if options.radius else "nearest")
    watching = Watching.of(options, rule=rule).fitted([positions])
    if rule == "nearest":
        offered = {*range(1, min(size, _MOST_OFFERED_NEIGHBOURS + 1)), options.k or 1}
        question = (
            f"The file holds {counted(size, 'position')} and no edges. To build a network, choose k: "
            "how many of its nearest neighbours each node follows."
        )
        check_outdegree(size, decisions.settle("k", None, {k: str(k) for k in sorted(offered)}, question))
    elif rule == "radius":
        decisions.record("radius", watching.radius, {})
    followed = {
        "nearest": f"its {counted(watching.k, 'nearest neighbour')}",
        "radius": f"all within {watching.radius}",
        "delaunay": "its Delaunay neighbours",
    }
    blind = f", outside a blind angle of {watching.blind_angle:g}°" if watching.blind_angle else ""
    decisions.notes.append(f"Each node follows {followed[rule]}{blind}.")
    return watching.network(positions, headings, **details)
