"""Which electrodes of the 10-05 system a channel's name stands for."""

import re
from collections.abc import Sequence

OLD_NAMES = {"T3": "T7", "T4": "T8", "T5": "P7", "T6": "P8"}
EARS = {"A1": (-1.24, 0.0), "A2": (1.24, 0.0), "M1": (-1.17, -0.42), "M2": (1.17, -0.42)}
"""The electrodes on the ears and mastoids, with their places on a flat map of the scalp."""
OTHER_SIGNALS = re.compile(
    r"eog|ecg|ekg|emg|^(resp|status|trig|stim|marker|event|photic|gsr|acc|gyr|sp?a?o2|pulse)"
    r"|^exg(?!.?channel)",  # BioSemi's EXG1 is an extra lead, and OpenBCI's EXG Channel 1 is the EEG
    re.I,
)
_ROWS = "Fp AFp AF AFF F FFC FFT FC FT FCC FTT C T CCP TTP CP TP CPP TPP P PPO PO POO O OI I N NFp A M CB"
_SPELLINGS = {
    (row + place).casefold(): OLD_NAMES.get(row + place, row + place)
    for row in _ROWS.split()
    for place in ("z", *(f"{number}{half}" for number in range(1, 11) for half in ("", "h")))
}


def electrode_named(name: str) -> str | None:
    """The standard name of the first electrode, without the prefix, padding or unit that recorders add.

    >>> [electrode_named(name) for name in ("EEG Fp1-CPz", "C3..", "T3", "EOG")]
    ['Fp1', 'C3', 'T7', None]
    """
    first, second = _words(name)
    # "C3 (channel 67)" is the label of a channel that was found not to be C3.
    return None if OTHER_SIGNALS.search(name) or second == "channel" else _SPELLINGS.get(first)


def channel_electrodes(names: Sequence[str]) -> list[tuple[str, ...]]:
    """For each channel, its electrode; or both, if it is bipolar; or none.

    A second electrode is only a reference if it is on an ear, or is the one that the recording always uses.

    >>> channel_electrodes(["F3-Cz", "F4-Cz", "EOG"]), channel_electrodes(["F3-C3", "Fz-Cz"])
    ([('F3',), ('F4',), ()], [('F3', 'C3'), ('Fz', 'Cz')])
    """
    if are_numbered(names):
        return [()] * len(names)
    pairs = [(electrode_named(name), _SPELLINGS.get(_words(name)[1])) for name in names]
    seconds = [second for first, second in pairs if first and second and second not in EARS]
    is_shared = len(set(seconds)) == 1 and (len(seconds) > 1 or seconds[0].endswith("z"))
    bipolar = set() if is_shared else set(seconds)
    return [
        () if not first else (first, second) if second in bipolar else (first,) for first, second in pairs
    ]


def are_numbered(names: Sequence[str]) -> bool:
    """Whether names like those of electrodes only count: P1 to P12, or BioSemi's sockets A1 to D32."""
    words = [_words(name)[0] for name in names]
    if {"a3", "a4"} <= set(words):
        return True
    if any(word in _SPELLINGS and word.endswith("z") for word in words):
        return False
    found = filter(None, (re.fullmatch(r"([a-z]+)(\d{1,9})", word) for word in words))
    places = sorted(
        (row, int(number)) for row, number in map(re.Match.groups, found) if f"{row}z" in _SPELLINGS
    )
    counts_up = len(places) > 2 and places == [(places[0][0], number + 1) for number in range(len(names))]
    return counts_up or any(not 1 <= number <= 10 for _, number in places)


def _words(name: str) -> list[str]:
    """The first two, after any "EEG", or Muse's "RAW_"."""
    return [*re.findall(r"[^\W_]+", re.sub(r"^\W*(eeg|raw[_ ])", "", name.casefold())), "", ""][:2]
