"""Why seven? How a flying flock's response and its splitting depend on k."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from analysis.core.errors import UserError
from analysis.core.parallel import parallel_map
from analysis.core.parameters import Parameters, parameter
from analysis.motion.flight import sub_flocks
from analysis.motion.flocking import STEPS_A_SECOND, Birds, FlightParameters

KS = (2, 3, 4, 5, 7, 10, 15, 25)
SETTLING, RESPONDING, FLEEING = 1, 3, 5
"""Seconds before the attack, and after it until the turn and the flock are measured."""
LED = {"optimal": "Turn, optimal leaders", "random": "Turn, random leaders"}


@dataclass(frozen=True)
class AttackParameters(Parameters):
    birds: int = parameter(200, "Birds in each", low=30, high=5_000, step=100)
    flocks: int = parameter(4, "Flocks", "How many seeds, counting up from the flight's own.", low=1, high=100)


def attacks_over_k(flight: FlightParameters, extent: AttackParameters) -> pd.DataFrame:
    """A row for each seed and k. The same flock meets a falcon that is seen by leaders, and one that is not."""
    if flight.rule == "delaunay" or (flight.rule == "radius" and flight.radius):
        raise UserError("Under this rule k changes nothing. Choose the k nearest, or a radius that follows k.")
    versions = [
        replace(flight, nodes=extent.birds, k=k, seed=(flight.seed + offset) % 2**32)
        for offset in range(extent.flocks)
        for k in KS
    ]
    return pd.DataFrame(parallel_map(_attacked, versions, "Flying flocks"))


def _after(birds: Birds, seconds: int) -> Birds:
    for _ in range(seconds * STEPS_A_SECOND):
        birds = birds.flown()
    return birds


def _attacked(parameters: FlightParameters) -> dict[str, float]:
    calm, row = _after(Birds.taking_off(parameters), SETTLING), {"Seed": parameters.seed, "k": parameters.k}

    def attacked(lookouts: str, seconds: int) -> Birds:
        seen_by = FlightParameters.from_mapping(vars(parameters) | {"lookouts": lookouts})
        return _after(replace(calm, parameters=seen_by).attacked(), seconds)

    turns = {name: np.degrees(attacked(who, RESPONDING).bearing - calm.bearing) for who, name in LED.items()}
    sizes = sub_flocks(attacked("near", FLEEING).positions)
    return row | turns | {"Sub-flocks": sizes.size, "Parted": 1 - sizes.max(initial=0) / parameters.nodes}
