"""SPARK Fig. 9, on simulated stand-ins."""

import pandas as pd

from analysis.eeg.hemispheres import RADAR_KEYS, SideComparisons
from analysis.eeg.overview import steps_table
from analysis.papers.hemisphere_coupling import CaseStudy, case_study
from components.charts.electrodes import sides_radar
from components.charts.scalp import Scalp, scalp_figure
from components.reproductions import Findings, Reproduction


def _checks(sides: SideComparisons) -> list[bool]:
    """On each axis: each recording against its counterparts' mean, and the weak one against the strong."""
    weak, strong = (comparison.statistics for comparison in sides.comparisons.values())
    differences = [table["Value"] - table["Null mean"] for table in (weak, strong)]
    differences.append(weak["Value"] - strong["Value"])
    return [
        bool(difference[key] > 0 if key == "normalized_association" else difference[key] < 0)
        for difference in differences
        for key in RADAR_KEYS
    ]


def present(study: CaseStudy) -> Findings:
    checks = [check for sides in study.bands.values() for check in _checks(sides)]
    weak, strong = (
        comparison.statistics.loc["normalized_association"]
        for comparison in study.bands["alpha"].comparisons.values()
    )
    measurement = (
        f"On simulated recordings, the alpha band's normalised association is {weak['Value']:.2f} with weak "
        f"coupling and {strong['Value']:.2f} with strong, against {weak['Null mean']:.2f} and "
        f"{strong['Null mean']:.2f} at random. Over {len(study.bands)} bands, {sum(checks)} of {len(checks)} "
        "comparisons go the paper's way. They were built to, so this is no test of the finding."
    )
    bands = sorted(study.bands, key=lambda band: band != "alpha")
    figures = {f"Simulated stand-ins, {band} band": sides_radar(study.bands[band]) for band in bands}
    scalps = [Scalp(result.name, result["alpha"], result.scalp, "left") for result in study.recordings]
    figures["Simulated stand-ins, alpha band on the scalp"] = scalp_figure(scalps)
    indices = pd.concat({band: study.bands[band].table() for band in bands}, names=["Band"])
    tables = {
        "Indices": indices.reset_index(level=0).reset_index(drop=True),
        "Steps": steps_table(study.recordings, "alpha"),
    }
    return Findings(measurement, {}, figures, tables)


REPRODUCTIONS = [
    Reproduction(
        "spark-fig-9",
        "SPARK",
        "Fig. 9",
        "Two EEG networks against chance (simulated stand-ins)",
        "Split by hemisphere, both patients' networks have a higher normalised association than random ones, "
        "and lower cuts and edge measure. The less impaired patient's is the more segregated.",
        "stand-in",
        "The two patients' recordings are not public. Two simulated recordings stand in, built with weak and "
        "with strong coupling between the hemispheres.",
        case_study,
        present,
    )
]
