"""The CDI paper's Fig. 5, on a synthetic cohort: its own voxel graphs are not public in this form."""

from dataclasses import dataclass
from pathlib import Path

from analysis.brain.identification import Identification, cache_in, identify
from analysis.brain.pairs import ScanPair, compare_scans
from analysis.generators.phantom import BrainParameters

THINNED_SUBJECT = 1


@dataclass(frozen=True)
class PhantomCohort:
    """Two scans of each subject. The first subject's rescan has a quarter fewer voxels."""

    subjects: int
    nodes: int
    seed: int = 0

    def scans(self, scan: int) -> list[BrainParameters]:
        return [
            BrainParameters(
                self.nodes, subject, scan, self.seed, thinned=(subject, scan) == (THINNED_SUBJECT, 2)
            )
            for subject in range(1, self.subjects + 1)
        ]


QUICK_COHORT = PhantomCohort(6, 8_000)
FULL_COHORT = PhantomCohort(20, 100_000)


@dataclass(frozen=True, eq=False)
class CohortStudy:
    cohort: PhantomCohort
    identification: Identification
    thinned_pair: ScanPair


def study_cohort(cohort: PhantomCohort, folder: Path | None = None) -> CohortStudy:
    first, second = cohort.scans(1), cohort.scans(2)
    with cache_in(folder) as cache:
        found = identify(first, second, folder=cache.folder)
        pair = compare_scans(first[THINNED_SUBJECT - 1], second[THINNED_SUBJECT - 1], folder=cache.folder)
    return CohortStudy(cohort, found, pair)


def scan_rescan(quick: bool) -> CohortStudy:
    return study_cohort(QUICK_COHORT if quick else FULL_COHORT)
