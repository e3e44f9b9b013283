"""Testing a question on a cohort's measures: of whole networks, of nodes, or of pairs of nodes."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd

from analysis.cohorts.design import Design, Question, design_of
from analysis.cohorts.measures import (
    MEASURES,
    MOST_ALIGNED_NODES,
    NETWORK_MEASURES,
    NODE_MEASURES,
    alignment_angles,
)
from analysis.cohorts.run import CohortRun
from analysis.core.arrays import Floats
from analysis.core.errors import UserError
from analysis.core.text import counted, listed
from analysis.inference.permutation import PermutationTest, permutation_test
from analysis.inference.stepdown import LEVEL
from analysis.spark.restated import distinct_keys

Level = Literal["network", "node", "pair"]
LEVELS: tuple[Level, ...] = ("network", "node", "pair")
_NOUNS = {"network": "network measure", "node": "node measure", "pair": "alignment angle"}


@dataclass(frozen=True, eq=False)
class Findings:
    """The tests of one question at one `level`, all corrected together.

    A row of `tests` is named by measure, band, and node and other_node where they apply. It has n, the
    subjects used; effect, in the measure's units, with its uncorrected 95% interval from low to high;
    standardised, which is Cohen's d or for a score the partial correlation, with standardised_low and
    standardised_high; and t, p and corrected_p.

    `values` is file × test. `design` has the subjects, the contrast and the covariates, and `permutation` the
    number of relabellings and the smallest p that they allow.
    """

    level: Level
    design: Design
    values: Floats
    tests: pd.DataFrame
    permutation: PermutationTest

    @property
    def significant(self) -> pd.DataFrame:
        """The rows of `tests` with a corrected p of 0.05 or less."""
        return self.tests[self.tests["corrected_p"] <= LEVEL]

    @property
    def tested(self) -> int:
        """How many rows of `tests` have a p."""
        return int(self.tests["p"].count())

    @cached_property
    def distinct(self) -> pd.DataFrame:
        """`tests`, without the indices that only restate another and have the same findings."""
        if self.level != "network":
            return self.tests
        bands = self.tests.set_index("measure").groupby("band")["corrected_p"]
        return self.tests[self.tests["measure"].isin(distinct_keys(p <= LEVEL for _, p in bands))]

    def strongest_first(self, restated: bool = False) -> pd.DataFrame:
        """The `distinct` tests or, with `restated`, all, by corrected p and then by the size of t."""
        tests = self.tests if restated else self.distinct
        return tests.iloc[np.lexsort([-tests["t"].abs().fillna(-1), tests["corrected_p"].fillna(2)])]

    def name_of(self, row: int) -> str:
        """The name of this `row` of `tests`, such as "Strength of C3 in alpha"."""
        test = self.tests.loc[row]
        nodes = " and ".join(test[name] for name in ("node", "other_node") if name in test)
        return (
            MEASURES[test["measure"]].title
            + (nodes and f" of {nodes}")
            + (test["band"] and f" in {test['band']}")
        )

    @property
    def verdict(self) -> str:
        """A headline that counts the `distinct` tests, such as "1 of 68 network measures differs"."""
        if self.permutation.has_too_few:
            return "Too few to test"
        if not self.tested:
            return "Nothing could be tested"
        p, is_score = self.distinct["corrected_p"], self.design.kind == "score"
        found = (p <= LEVEL).sum()
        if not found:
            return f"No evidence of a {'relation' if is_score else 'difference'}"
        share = f"{found:,} of {counted(p.count(), _NOUNS[self.level])}"
        if is_score:
            return f"{share} {'goes' if found == 1 else 'go'} with the score"
        return f"{share} {'differs' if found == 1 else 'differ'}"

    @property
    def explanation(self) -> str:
        """The sentence after the verdict."""
        if self.permutation.has_too_few:
            return f"With so few subjects, p can't fall below {self.permutation.smallest_p:.2g}."
        if not self.tested:
            return "Every measure is the same for all subjects, or undefined for most."
        best = self.strongest_first().iloc[0]
        start = "The clearest is" if len(self.significant) else f"Of {self.tested:,} tests, the nearest is"
        return f"{start} {self.name_of(int(best.name))}, at a corrected p of {best['corrected_p']:.2g}."

    @property
    def notes(self) -> list[str]:
        """Who was left out, and what was not tested."""
        notes = list(self.design.notes)
        if (untested := self.tests.index[self.tests["p"].isna()]).size:
            names = [self.name_of(row) for row in untested[:3]] + [""] * (untested.size - 3)
            notes.append(f"Not tested, as the same for all or undefined for most: {listed(names, 3)}.")
        return notes


def cohort_findings(run: CohortRun, question: Question, level: Level = "network") -> Findings:
    """A permutation test of every band and measure at this level, corrected by their maximum statistic."""
    design = design_of(run.table, question)
    values, names = _values(run, level)
    test = permutation_test(
        design.subjects.rows(values), design.model, question.permutations, run.parameters.seed
    )
    found = test.statistics
    scaled = found[["effect", "low", "high"]].div(found["unit"], axis=0)
    scaled = scaled.clip(-1, 1) if design.kind == "score" else scaled
    scaled.columns = ["standardised", "standardised_low", "standardised_high"]
    parts = [names, found[["n", "effect", "low", "high"]], scaled, found[["t", "p", "corrected_p"]]]
    return Findings(level, design, values, pd.concat(parts, axis=1), test)


def _values(run: CohortRun, level: Level) -> tuple[Floats, pd.DataFrame]:
    """File × test, and what each test is of."""
    if level == "network":
        values, names = run.networks, pd.DataFrame({"measure": list(NETWORK_MEASURES)})
    elif run.layout is None:
        raise UserError("The networks don't have the same nodes, so no node can be tested.")
    elif level == "node":
        pairs = [(key, label) for key in NODE_MEASURES for label in run.layout.labels]
        values, names = run.nodes, pd.DataFrame(pairs, columns=["measure", "node"])
    elif run.layout.node_count > MOST_ALIGNED_NODES:
        raise UserError(
            f"Alignment is tested for up to {MOST_ALIGNED_NODES} nodes, "
            f"and these have {run.layout.node_count:,}."
        )
    else:
        first, second = np.array(run.layout.labels)[np.array(np.triu_indices(run.layout.node_count, 1))]
        values = np.array(list(map(alignment_angles, run.directions)))
        names = pd.DataFrame({"measure": "alignment", "node": first, "other_node": second})
    names = pd.DataFrame({"band": run.bands}).merge(names, "cross")
    return values.reshape(len(values), -1), names[["measure", "band", *names.columns[2:]]]
