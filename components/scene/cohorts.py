"""A cohort's effect at each region, inside the brain."""

from dataclasses import replace

import numpy as np
import pandas as pd

from analysis.anatomy.region_names import short_names
from analysis.anatomy.surfaces import anatomy_for
from analysis.cohorts.findings import Findings
from analysis.cohorts.measures import MEASURES
from analysis.core.network import Network
from analysis.core.text import counted
from analysis.inference.stepdown import LEVEL
from components.scene.brains import brain_space
from components.scene.colouring import LEVELS, by_value
from components.scene.palette import DIVERGING, NO_GROUP, gradient
from components.scene.scene import Mesh, Rings, Scene

_NAMED = 6


def effect_reach(tests: pd.DataFrame) -> float:
    """The end of a colour scale. It is never so near that trifles would look strong."""
    return float(np.nanmax([tests["standardised"].abs().max(), 0.8]))


def has_brain(layout: Network) -> bool:
    points = layout.positions
    return points is not None and points.shape[1] == 3 and bool(np.isfinite(points).all(axis=1).sum() >= 4)


def node_rows(findings: Findings, shown: int) -> pd.DataFrame:
    """Each node's test of the measure and band of the one in row `shown`."""
    tests = findings.tests
    return tests[(tests[["measure", "band"]] == tests.loc[shown, ["measure", "band"]]).all(axis=1)]


def effects_scene(findings: Findings, layout: Network, shown: int) -> Scene:
    assert layout.positions is not None
    tests, anatomy = node_rows(findings, shown), anatomy_for(layout.positions)
    effects, reach = tests["standardised"].to_numpy(), effect_reach(tests)
    unit = "Partial r" if findings.design.kind == "score" else "Cohen's d"
    colouring = replace(
        by_value(unit, effects, (-reach, reach)), palette=(NO_GROUP, *gradient(LEVELS, DIVERGING))
    )
    found = np.flatnonzero(tests["corrected_p"] <= LEVEL)
    what = ", ".join(filter(None, [MEASURES[tests["measure"].iloc[0]].title, tests["band"].iloc[0]]))
    verdict = f"Rings: {counted(found.size, 'node')} with" if found.size else "No node has"
    verdict = (
        "Too few to test."
        if findings.permutation.has_too_few
        else f"{verdict} a corrected p of {LEVEL} or less."
    )
    scene = Scene(
        f"{layout.name} effects",
        brain_space(anatomy, layout.positions),
        short_names(layout.labels),
        colouring,
        meshes=[Mesh(anatomy.vertices, anatomy.triangles)],
        sizes=0.45 + 0.9 * np.nan_to_num(np.abs(effects)) / reach,
        sized_by="The effect's size",
        named=np.argsort(-tests["t"].abs().fillna(0).to_numpy(), kind="stable")[: max(_NAMED, found.size)],
        caption=f"{what}. {verdict}",
    )
    return replace(
        scene, rings=[Rings(found, np.full(found.size, 1.9 * scene.diameter))] if found.size else ()
    )
