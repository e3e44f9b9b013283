"""What happens during a flight, as a short text that a link can hold: "2 falcon; 5 k 12; 8 startle 3,4"."""

import re
from dataclasses import dataclass

import numpy as np

from analysis.core.errors import UserError
from analysis.motion.flocking import MOST_K, STEPS_A_SECOND, Birds

MOST_EVENTS = 200
_EVENT = re.compile(
    r"(\d{1,6}(?:[.,]\d+)?) *s?[ :]+(falcon|k|startle)[ =:]*([\d ,]*)", re.IGNORECASE | re.ASCII
)


@dataclass(frozen=True)
class Event:
    """`numbers` are the new k, or the startled birds counted from 1."""

    step: int
    kind: str
    numbers: tuple[int, ...] = ()

    def applied(self, birds: Birds) -> Birds:
        if self.kind == "falcon":
            return birds.attacked()
        if self.kind == "k":
            return birds.with_k(self.numbers[0])
        return birds.startled(np.array(self.numbers) - 1)


def parse_events(text: str, birds: int, seconds: float) -> list[Event]:
    """In order of time, for a flock of this many `birds` that flies for this long."""
    parts, events = [part.strip() for part in text.split(";") if part.strip()], []
    if len(parts) > MOST_EVENTS:
        raise UserError(f"A flight takes up to {MOST_EVENTS} events, not {len(parts):,}.")
    for part in parts:
        if not (found := _EVENT.fullmatch(part)):
            raise UserError(f"“{part[:40]}” is no event. Write them like “2 falcon; 5 k 12; 8 startle 3,4”.")
        time, kind, words = float(found[1].replace(",", ".")), found[2].lower(), re.findall(r"\d+", found[3])
        numbers = sorted({int(word[:9]) for word in words})
        most = min(MOST_K, birds - 1) if kind == "k" else birds
        if kind == "falcon" and numbers:
            raise UserError(f"“{part[:40]}” has more than a time and a falcon. Put “;” between events.")
        if kind != "falcon" and not (numbers and numbers[0] >= 1 and numbers[-1] <= most):
            raise UserError(f"“{part[:40]}” needs {'a k' if kind == 'k' else 'birds'} from 1 to {most:,}.")
        if kind == "k" and len(words) > 1:
            raise UserError(f"“{part[:40]}” has more than one k.")
        if time > seconds:
            raise UserError(f"“{part[:40]}” comes after the flight's end, at {seconds:g} s.")
        events.append(Event(round(time * STEPS_A_SECOND), kind, tuple(numbers)))
    return sorted(events, key=lambda event: event.step)
