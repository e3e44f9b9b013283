"""Observed leadership asked many times over: under each interaction rule, and in each window of time."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd

from analysis.core.arrays import Floats
from analysis.core.errors import UserError
from analysis.core.parallel import parallel_map
from analysis.core.parameters import Parameters, parameter
from analysis.generators.watching import RULES, Watching
from analysis.motion.delays import find_delays
from analysis.motion.influence import influence_over_time
from analysis.motion.leadership import Observation, ObservedLeadership
from analysis.motion.paths import LEAST_FRAMES
from analysis.motion.ranks import COLUMNS, RankAgreement

KS = (1, 2, 3, 4, 5, 7, 10, 15, 20)
RADIUS_KS = (3, 5, 7, 10, 20)
USUAL_BLIND_ANGLE = 90.0
SIGHTINGS = 25_000
MOST_WINDOWS = 40


def compare_rules(found: ObservedLeadership) -> pd.DataFrame:
    """Try how well influence agrees with observed lead under each rule of who watches whom.

    `found` is from `observe_leadership`. Returns a row for each rule and k, with no blind angle and with the
    chosen one, or else one of 90°. A row has the radius, the mean number of neighbours and the three ρ of
    `RankAgreement`. A radius or Delaunay rule without a blind angle gives all the same influence, and is left
    out.
    """
    chosen, most = found.predicted.watching, int(found.observed.paths.is_seen.sum(axis=1).max()) - 1
    blind = Watching(blind_angle=chosen.blind_angle or USUAL_BLIND_ANGLE)
    rules = [replace(one, k=k) for one in (Watching(), blind) for k in sorted({*KS, chosen.k}) if k < most]
    rules += [replace(blind, k=k, rule="radius") for k in RADIUS_KS if k < most]
    rules.append(replace(blind, rule="delaunay"))
    return pd.DataFrame(parallel_map(partial(_try_rule, found.observed), rules, "Trying each rule"))


def _try_rule(observed: Observation, watching: Watching) -> dict[str, object]:
    paths = observed.paths
    predicted = influence_over_time(paths, watching, SIGHTINGS)
    some = [(one, paths.is_seen[one]) for one in predicted.frames[:: 1 + predicted.frames.size // 8]]
    networks = [predicted.watching.links(paths.positions[at], paths.headings[at]) for at in some]
    return {
        "Rule": RULES[watching.rule],
        "k": None if watching.rule == "delaunay" else watching.k,
        "Radius": predicted.watching.radius or np.nan,
        "Blind angle": watching.blind_angle,
        "Neighbours": sum(one.nnz for one in networks) / max(sum(one.shape[0] for one in networks), 1),
        **RankAgreement.of(observed.lead, predicted.mean(), paths.front).columns(),
    }


@dataclass(frozen=True)
class WindowParameters(Parameters):
    window: float | None = parameter(
        None,
        "Sliding window",
        "In the file's own times. By default a fifth of the stretch, or twice the longest delay.",
        low=1e-9,
        unset="Automatic",
    )


@dataclass(frozen=True, eq=False)
class Windows:
    """Leads in windows of one `length` of time.

    `lead` is window × animal, for `labels`, and NaN in a window that is too little aligned. `summary` has a
    row a window: From, To, Alignment and the three ρ of `RankAgreement`.
    """

    labels: tuple[str, ...]
    length: float
    lead: Floats
    summary: pd.DataFrame

    def table(self) -> pd.DataFrame:
        """A row for each window and animal."""
        rows, animals = np.nonzero(np.isfinite(self.lead))
        own = {"Animal": np.array(self.labels, dtype=object)[animals], "Lead": self.lead[rows, animals]}
        return self.summary.iloc[rows].reset_index(drop=True).assign(**own)


def sliding_windows(found: ObservedLeadership, window: float | None = None) -> Windows:
    """Find the lead, and its agreement with influence, in up to 40 overlapping windows.

    `found` is from `observe_leadership`. `window` is their length in the tracks' own times: by default a
    fifth of the stretch, or twice the longest delay if that is more. Returns `Windows`.
    """
    paths, longest = found.observed.paths, found.observed.delays.longest
    frames = paths.times.size
    length = (
        round(window / paths.step) if window else min(max(frames // 5, 2 * longest, LEAST_FRAMES), frames)
    )
    if not LEAST_FRAMES <= length <= frames:
        least, most = (paths.duration(count * paths.step) for count in (LEAST_FRAMES, frames))
        raise UserError(f"The window must be from {least} to {most}, which is the whole stretch.")
    starts = np.linspace(0, frames - length, min(MOST_WINDOWS, 1 + 4 * (frames - length) // length))
    spans = [slice(start, start + length) for start in starts.round().astype(int).tolist()]
    parts = [paths.during(span) for span in spans]
    aligned = [part.is_aligned for part in parts]
    lead = np.full((len(spans), len(paths.labels)), np.nan)
    if headings := [part.headings for part, is_aligned in zip(parts, aligned, strict=True) if is_aligned]:
        leads = parallel_map(partial(_lead, min(longest, length // 3)), headings, "Sliding the window")
        lead[aligned] = paths.step * np.array(leads)
    rows = [
        {"From": part.times[0], "To": part.times[-1], "Alignment": part.mean_alignment}
        | RankAgreement.of(own, found.predicted.mean(span), part.front).columns()
        for part, span, own in zip(parts, spans, lead, strict=True)
    ]
    return Windows(paths.labels, length * paths.step, lead, pd.DataFrame(rows))


def _lead(longest: int, headings: Floats) -> Floats:
    return find_delays(headings, longest, blocks=1).lead


def best_rule(rules: pd.DataFrame) -> str:
    """Which row of `compare_rules` agrees best, beside the rival."""
    ours, rival, _ = COLUMNS
    if rules[ours].isna().all():
        return "No rule tells these animals apart."
    best = rules.loc[rules[ours].idxmax()]
    if best["Rule"] == RULES["nearest"]:
        rule = f"k = {best['k']:.0f}"
    elif best["Rule"] == RULES["radius"]:
        rule = f"a radius of {best['Radius']:g}"
    else:
        rule = "Delaunay"
    blind = f" with a blind angle of {best['Blind angle']:g}°" if best["Blind angle"] else ""
    return (
        f"Of {len(rules)} rules, {rule}{blind} agrees best, at ρ = {best[ours]:z.2f}. Front position has "
        f"{best[rival]:z.2f}. The best of many is flattered, so try it on another recording."
    )
