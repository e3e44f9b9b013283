"""Choosing the partition."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from dash import Input, Output, State, callback, html

from analysis.communities.methods import CommunityParameters
from analysis.errors import UserError
from analysis.experiments.spark_networks import Sides, groups_of
from analysis.spark.partitions import group_names
from analysis.workspace.selections import current_selection_key, selection_of
from components.pages.spark.controls import MEMBERS, NETWORK
from components.widgets.forms import Form, options, select
from components.widgets.page import View
from components.widgets.session import network, workspace
from components.widgets.uploads import FilePicker

ATTRIBUTE = "attribute:"
KINDS = {
    "fiedler": "Fiedler split (minimum cut)",
    "hemispheres": "Hemispheres",
    "community": "A community",
    "selection": "The selection on Explore",
    "file": "From a file",
}
MOST_GROUPS = 100

PARTITION = Input("spark-partition", "value")
SIDE = Input("spark-side", "value")
FILE = FilePicker("spark-partition-file", "partition", "Partition file", {})
COMMUNITIES = Form("spark-cdi", CommunityParameters)
_DIVISION = {"partition": PARTITION, "partition_file": FILE.value, **COMMUNITIES.inputs}
INPUTS = _DIVISION | {"side": SIDE}
_EXTRAS = ("spark-side-tools", "spark-file-tools", "spark-community-tools")


def tools(view: View) -> list[Any]:
    partition, side = view.get("partition") or "fiedler", view.get("side") or None
    extras = [
        select(
            SIDE.component_id, "Side A", {side: side} if side else {}, side, placeholder="The first group"
        ),
        FILE.layout(
            [view.get("partition_file")], "Drop a partition", "A table with the columns node and group"
        ),
        COMMUNITIES.layout(view),
    ]
    return [
        select(PARTITION.component_id, "Partition", {partition: ""} | KINDS, partition),
        *(html.Div(extra, id=id, hidden=True) for id, extra in zip(_EXTRAS, extras, strict=True)),
    ]


def read(reference: str, values: Mapping[str, Any]) -> Sides:
    """The controls, as a rule that can divide any network. A selection is the current network's."""
    partition, side = values["partition"], values.get("side") or None
    if partition.startswith(ATTRIBUTE):
        return Sides("attribute", side, attribute=partition.removeprefix(ATTRIBUTE))
    if partition == "community":
        return Sides(partition, side, communities=COMMUNITIES.read(values))
    if partition == "file":
        if not values["partition_file"]:
            raise UserError("Drop a partition file: a table with the columns node and group.")
        paths = workspace().uploads[values["partition_file"]].paths
        if len(paths) > 1:
            raise UserError(f"A partition is one file, and {len(paths)} were dropped together.")
        return Sides(partition, side, file=paths[0])
    if partition == "selection":
        selection = selection_of(workspace(), reference, current_selection_key(workspace()))
        if selection is None:
            raise UserError("No nodes of this network are selected. Lasso some on the Explore page.")
        labels = network(reference).labels
        return Sides(partition, side, selected=tuple(labels[node] for node in selection.nodes))
    return Sides(partition, side) if partition == "hemispheres" else Sides()


def as_options(sides: Sides) -> dict[str, Any]:
    """The same rule as options of the indices command, to which a selection has to go as a file."""
    named = {"attribute": ATTRIBUTE + sides.attribute, "selection": "sides.csv"}
    partition = sides.file.name if sides.file else named.get(sides.kind, sides.kind)
    side = None if sides.kind == "selection" else sides.side_a
    return {"partition": partition, "side_a": side, **(vars(sides.communities) if sides.communities else {})}


@callback(
    Output(PARTITION.component_id, "data"),
    Output(PARTITION.component_id, "value"),
    NETWORK,
    MEMBERS["first"],
    State(PARTITION.component_id, "value"),
)
def offer_partitions(reference: str, group: list[str], partition: str) -> tuple[list[Any], str]:
    """A partition that neither the network nor the groups can have gives way to the Fiedler split."""
    sources = [reference, *group[:1]]
    choices = KINDS | {
        ATTRIBUTE + name: f"Attribute: {name}" for one in sources for name in network(one).attributes
    }
    is_lost = partition in ("hemispheres", "selection") and not _groups(sources, {"partition": partition})
    return options(choices), "fiedler" if is_lost or partition not in choices else partition


def _groups(sources: list[str], values: Mapping[str, Any]) -> list[str]:
    """The groups of the first of these networks that the controls can divide."""
    for source in sources:
        with suppress(UserError):  # the job says what is wrong
            return group_names(groups_of(network(source), read(sources[0], values))[0])[:MOST_GROUPS]
    return []


@callback(
    output=[
        Output(SIDE.component_id, "data"),
        Output(SIDE.component_id, "value"),
        *(Output(id, "hidden") for id in _EXTRAS),
    ],
    inputs=[NETWORK, MEMBERS["first"], _DIVISION, State(SIDE.component_id, "value")],
)
def offer_sides(
    reference: str, group: list[str], values: dict[str, Any], side: str | None
) -> tuple[Any, ...]:
    partition, names = values["partition"], []
    if partition == "community" and not workspace().is_small(reference):
        names = [str(number) for number in range(1, 21)]  # counting them would keep the page waiting
    elif partition != "fiedler":
        names = _groups([reference, *group[:1]], values)
    choices = {
        name: f"Community {name}" if partition == "community" and name.isdecimal() else name for name in names
    }
    side = side if side in choices else next(iter(choices), None)
    return options(choices), side, not choices, partition != "file", partition != "community"
