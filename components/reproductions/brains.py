"""The CDI paper's Fig. 5."""

import pandas as pd

from analysis.papers.brains import THINNED_SUBJECT, CohortStudy, scan_rescan
from components.charts.scans import cohort_figure
from components.reproductions import Findings, Reproduction
from components.scene.brains import pair_scene


def present(study: CohortStudy) -> Findings:
    found, subjects = study.identification, study.cohort.subjects
    hits = {measure: found.identified(measure) for measure in found.scores}
    counts = {measure: int(each.sum()) for measure, each in hits.items()}
    thinned = {measure: bool(each[THINNED_SUBJECT - 1]) for measure, each in hits.items()}
    checks = {
        "matching identifies everyone": counts["matching"] == subjects,
        "10 eigenvectors beat 3": counts["matching"] > counts["matching-3"],
        "bisection misses some": counts["bisection"] < subjects,
        "only matching knows the thinned rescan": thinned["matching"] and not thinned["edit"],
    }
    verbs = {measure: "recognises" if hit else "misses" for measure, hit in thinned.items()}
    measurement = (
        f"Of {subjects} synthetic subjects, CDI matching identifies {counts['matching']} with y = 10 "
        f"and {counts['matching-3']} with 3, spectral bisection {counts['bisection']}, edge edit distance "
        f"{counts['edit']}, Frobenius distance {counts['frobenius']} and subspace similarity "
        f"{counts['subspace']}. Matching with 10 {verbs['matching']} the thinned rescan, and edit distance "
        f"{verbs['edit']} it."
    )
    panels = {"(a) ": "edit", "(b) ": "matching-3", "(c) ": "matching"}
    figures = {
        f"{letter}{found.title(measure)}": cohort_figure(found, measure) for letter, measure in panels.items()
    }
    rates = found.table().assign(
        **{"Thinned rescan": pd.Series(thinned).map({True: "identified", False: "missed"})}
    )
    pairs = pd.MultiIndex.from_product([found.subjects] * 2, names=["Scan 1 of", "Scan 2 of"])
    scores = pd.DataFrame({found.title(name): each.ravel() for name, each in found.scores.items()}, pairs)
    return Findings(
        measurement,
        checks,
        figures,
        {"Identification": rates, "Scores": scores.reset_index()},
        ("(d) The subject with the thinned rescan", pair_scene(study.thinned_pair, "matching-3")),
    )


REPRODUCTIONS = [
    Reproduction(
        "cdi-fig-5",
        "CDI",
        "Fig. 5",
        "Telling subjects apart by their brain communities",
        "Matching CDI communities identifies all 20 subjects with 10 eigenvectors, and fewer with 3. "
        "Spectral bisection misses some, and edge edit distance misses the subject whose rescan has a "
        "quarter fewer voxels.",
        "stand-in",
        "A synthetic cohort of fibre phantoms. The paper's own voxel graphs are not at hand, so this tests "
        "the method and says nothing about real brains.",
        scan_rescan,
        present,
    )
]
