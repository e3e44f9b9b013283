"""A partition as a command or a script names it."""

from pathlib import Path

from analysis.communities.methods import CommunityParameters
from analysis.core.node_table import USERS
from analysis.io import ReadOptions
from analysis.spark.profiles import Sides

PATTERN = f"FILE|fiedler|hemispheres|community|{USERS}NAME"


def sides_named(
    partition: str,
    side_a: str | None = None,
    communities: CommunityParameters | None = None,
    reading: ReadOptions | None = None,
) -> Sides:
    """`partition` follows `PATTERN`."""
    if partition.lower() in ("fiedler", "hemispheres", "community"):
        return Sides(partition.lower(), side_a, communities=communities)
    if partition.startswith(USERS):
        return Sides("attribute", side_a, attribute=partition.removeprefix(USERS), communities=communities)
    return Sides("file", side_a, file=Path(partition), reading=reading and reading.of_node_files())


def name_of_sides(sides: Sides) -> str:
    if sides.file:
        return sides.file.name
    return USERS + sides.attribute if sides.kind == "attribute" else sides.kind
