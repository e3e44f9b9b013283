"""Why seven? How a flying flock's response and its splitting depend on k."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from analysis.core.errors import UserError
from analysis.core.parallel import parallel_map
from analysis.core.parameters import Parameters, parameter
from analysis.core.text import counted
from analysis.motion.flight import sub_flocks
from analysis.motion.flocking import STEPS_A_SECOND, Birds, FlightParameters

KS = (2, 3, 4, 5, 7, 10, 15, 20)
SETTLING_SECONDS, ALARM_SECONDS, SECONDS_AFTER = 1, 2, 4
LED = {"optimal": "Turn, optimal leaders", "random": "Turn, random leaders"}
PARTED = {
    "optimal": "Parted, optimal leaders",
    "random": "Parted, random leaders",
    "near": "Parted, no leaders",
}


@dataclass(frozen=True)
class AttackParameters(Parameters):
    birds: int = parameter(200, "Birds in each", low=30, high=5_000, step=100)
    flocks: int = parameter(
        3, "Flocks", "How many seeds, counting up from the flight's own.", low=1, high=100
    )


def attacks_over_k(flight: FlightParameters, extent: AttackParameters) -> pd.DataFrame:
    """A row for each seed and k. "Parted" is the share of birds outside the largest sub-flock."""
    if flight.rule == "delaunay" or (flight.rule == "radius" and flight.radius):
        raise UserError(
            "Under this rule k changes nothing. Choose the k nearest, or a radius that follows k."
        )
    versions = [
        replace(flight, nodes=extent.birds, k=k, alarm=ALARM_SECONDS, seed=(flight.seed + offset) % 2**32)
        for offset in range(extent.flocks)
        for k in KS
    ]
    return pd.DataFrame(parallel_map(_attacked, versions, "Flying flocks"))


def _after(birds: Birds, seconds: int) -> Birds:
    for _ in range(seconds * STEPS_A_SECOND):
        birds = birds.flown()
    return birds


def _attacked(parameters: FlightParameters) -> dict[str, float]:
    calm, turns, parted = _after(Birds.taking_off(parameters), SETTLING_SECONDS), {}, {}
    for who, name in PARTED.items():
        seen_by = FlightParameters.from_mapping(vars(parameters) | {"lookouts": who})
        birds = _after(replace(calm, parameters=seen_by).attacked(), ALARM_SECONDS)
        if who in LED:
            turns[LED[who]] = np.degrees(birds.bearing - calm.bearing)
        sizes = sub_flocks(_after(birds, SECONDS_AFTER - ALARM_SECONDS).positions)
        parted[name] = 1 - sizes.max(initial=0) / parameters.nodes
    return {"Seed": parameters.seed, "k": parameters.k, **turns, **parted}


def trade_off(runs: pd.DataFrame) -> str:
    """What `attacks_over_k` found, in words."""
    means = runs.groupby("k").mean()
    turn, chance, parted = means[LED["optimal"]], means[LED["random"]], means[PARTED["optimal"]]
    torn = parted.index[parted > 0.01]
    safe = parted.index[parted.index > max(torn, default=0)]
    whole = f"from k = {safe[0]} up" if safe.size else "at none of these k"
    return (
        f"Over {counted(runs['Seed'].nunique(), 'flock')}, "
        f"optimal leaders turn one furthest at k = {turn.idxmax()}, by {turn.max():.0f}°, and least at "
        f"k = {turn.idxmin()}, by {turn.min():.0f}°; "
        f"random ones by {chance.min():.0f}° to {chance.max():.0f}°. "
        f"Under optimal leaders it keeps 99% of its birds {whole}. "
        "With few flocks, these values of k are largely chance."
    )
