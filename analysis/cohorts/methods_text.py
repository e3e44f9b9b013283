"""A cohort's analysis as a methods paragraph, with every setting, version and citation."""

from importlib import metadata
from pathlib import PurePath
from platform import python_version
from typing import cast

from analysis.cohorts.findings import Findings
from analysis.cohorts.measures import MOST_ALIGNED_NODES
from analysis.cohorts.run import CohortRun
from analysis.cohorts.table import SUBJECT
from analysis.communities.methods import CommunityParameters
from analysis.communities.result import METHODS, Method
from analysis.core.citations import ALIGNMENT, CDI, FREEDMAN_LANE, SPARK, WESTFALL_YOUNG
from analysis.core.text import counted, listed
from analysis.core.versions import code_version
from analysis.eeg import methods_text as eeg_text
from analysis.io.files import ending

_PARTITIONS = {
    "hemispheres": "the two hemispheres, without any midline nodes",
    "fiedler": "each network's Fiedler split",
    "community": "a community of each network against its other nodes",
}
_BOTH = (
    "To allow for unequal variances, each corrected p was the larger of that from permuting the residuals "
    "and that from flipping their signs (a wild bootstrap)."
)
_LIBRARIES = {
    "numpy": "NumPy",
    "scipy": "SciPy",
    "scikit-learn": "scikit-learn",
    "nilearn": "Nilearn",
    "mne": "MNE-Python",
}


def methods_text(run: CohortRun, findings: Findings) -> str:
    sentences = [*_data(run), *_networks(run), *_measures(run), *_statistics(run, findings), _software()]
    references = [CDI, SPARK, FREEDMAN_LANE, WESTFALL_YOUNG, *([ALIGNMENT] if _has_alignment(run) else [])]
    if _is_recorded(run) and run.matching.common.eeg:
        references += eeg_text.references(run.matching.common.eeg)
    # One work may come from both lists, spelled apart.
    distinct = {reference.rpartition("doi:")[2]: reference for reference in references}
    return "\n\n".join([" ".join(sentences), "References\n" + "\n".join(sorted(distinct.values()))])


def _is_recorded(run: CohortRun) -> bool:
    return "Clean epochs" in run.quality


def _has_alignment(run: CohortRun) -> bool:
    return run.layout is not None and run.layout.node_count <= MOST_ALIGNED_NODES


def _data(run: CohortRun) -> list[str]:
    table, states = run.table, run.quality["State"]
    endings = ", ".join(sorted({ending(PurePath(file)) for file in table.files} - {""}))
    files = counted(len(table.files), "file") + (endings and f" ({endings})")
    sentences = [f"We analysed {files} from {counted(len(set(table[SUBJECT])), 'subject')}."]
    for state, words in (
        ("Excluded", "excluded by choice"),
        ("Left out", "left out as they could not be measured"),
    ):
        if names := states.index[states == state].tolist():
            sentences.append(f"Files {words}: {listed(names, 20)}.")
    return sentences


def _networks(run: CohortRun) -> list[str]:
    common, reading = run.matching.common, dict(run.matching.reading)
    if common.eeg and _is_recorded(run):
        sentences = eeg_text.methods_sentences(common.eeg)
        sentences.append(
            "The channels, settings and amount of data were the same for every recording, "
            f"and the bands analysed were {', '.join(run.bands)}."
        )
    elif common.time_points:
        kind = (
            "Pearson's correlation"
            if reading.pop("correlation") == "pearson"
            else "partial correlation with Ledoit-Wolf shrinkage"
        )
        negative = "made positive" if reading.pop("negative", None) == "absolute" else "set to zero"
        sentences = [
            f"Regions were linked by their {kind} over the first {common.time_points:,} complete "
            "time points of "
            f"each series, the length of the shortest, and negative weights were {negative}."
        ]
    else:
        sentences = ["Each file was taken as a finished network."]
    if settings := [
        f"{name.replace('_', ' ')} = {own}" for name, own in reading.items() if name != "time_points"
    ]:
        sentences.append(f"The files were read with these settings: {'; '.join(settings)}.")
    if run.layout:
        sentences.append(f"Every network had the same {counted(run.layout.node_count, 'node')}.")
    if (density := run.parameters.density) is not None:
        sentences.append(f"Only the strongest edges were kept, up to a density of {density:g}.")
    return sentences + (["Weights were then ignored."] if run.parameters.binary else [])


def _measures(run: CohortRun) -> list[str]:
    sides, parameters = run.sides, run.parameters
    named = f"the groups in {sides.file.name if sides.file else f'the node attribute “{sides.attribute}”'}"
    side_a = sides.side_a or ("the left" if sides.kind == "hemispheres" else "")
    if sides.kind == "hemispheres" and any(run.table.sides().values()):
        side_a = "the affected hemisphere, or the left where none was given,"
    communities = sides.communities or CommunityParameters()
    chosen = [f"{name} = {own}" for name, own in vars(communities).items() if own and name != "method"]
    method = ", ".join([f"Eigenscope's method “{METHODS[cast(Method, communities.method)]}”", *chosen])
    sentences = [
        f"For each network we computed the 20 SPARK indices (Ranieri et al. 2025), with a damping of "
        f"{parameters.alpha:g}, for {_PARTITIONS.get(sides.kind, named)}"
        + (side_a and f", with {side_a} as side A")
        + ".",
        f"We also computed its density, and the modularity of its communities by {method}, based on "
        "communities of dynamical influence (Clark et al. 2019).",
    ]
    if run.layout:
        walk = (
            "its entry in the first eigenvector"
            if communities.method == "cdi"
            else "its stationary share of a random walk from follower to leader, with a damping of 0.95"
        )
        sentences.append(f"For each node we computed its strength, and its influence as {walk}.")
    if _has_alignment(run):
        sentences.append(
            "Eigenvector alignment (Clark et al. 2020) was the angle between two nodes' coordinates on the "
            f"{parameters.alignment_axes} leading eigenvectors of the adjacency matrix, without direction."
        )
    if run.is_mirrored:
        sentences.append("Nodes were mirrored for subjects whose right side was affected.")
    return sentences


def _statistics(run: CohortRun, findings: Findings) -> list[str]:
    design, test = findings.design, findings.permutation
    moved = (
        "flipping the signs of residuals within pairs"
        if design.kind == "paired"
        else "permuting residuals among subjects"
    )
    count = (
        f"all {test.relabellings:,} relabellings"
        if test.is_exact
        else f"{test.relabellings - 1:,} random relabellings, seed {run.parameters.seed}"
    )
    families = "for network measures" + (", and apart from those for node measures" if run.layout else "")
    return [
        f"We tested {design.description}.",
        *design.notes,
        f"Each measure was fitted by a linear model and tested, two-sided, by {moved} "
        "(Freedman and Lane 1983; "
        f"{count}), on a t statistic with heteroscedasticity-consistent (HC2) standard errors.",
        f"The family-wise error rate was held at 0.05 over all bands and measures by the step-down maximum "
        f"statistic (Westfall and Young 1993): {families}"
        f"{' and for alignment' if _has_alignment(run) else ''}.",
        *([] if design.kind == "paired" else [_BOTH]),
        "Effects are given with uncorrected 95% t intervals.",
    ]


def _software() -> str:
    def version(name: str) -> str:
        return next((found.version for found in metadata.distributions(name=name)), "unreleased")

    libraries = ", ".join(f"{title} {version(name)}" for name, title in _LIBRARIES.items())
    return (
        f"The software was Eigenscope {version('eigenscope')} (source hash {code_version()}), "
        f"on Python {python_version()} with {libraries}."
    )
