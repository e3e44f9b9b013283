"""A short flight with one falcon in it, for the start page and the lesson on starlings."""

from dataclasses import dataclass

from analysis.motion.attacks import ALARM_SECONDS
from analysis.motion.events import parse_events
from analysis.motion.flight import Flight, SideBySide, Takeoff, fly_leg, sub_flocks, take_off
from analysis.motion.flocking import STEPS_A_SECOND, FlightParameters

FALCON_SECOND = 1


@dataclass(frozen=True, eq=False)
class Attack:
    takeoff: Takeoff
    flight: Flight

    @property
    def turn(self) -> float:
        """In degrees, by the end of the alarm."""
        turned = self.flight.curves["Turned"]
        return (
            turned[(FALCON_SECOND + ALARM_SECONDS) * STEPS_A_SECOND] - turned[FALCON_SECOND * STEPS_A_SECOND]
        )

    @property
    def together(self) -> float:
        """The share of the birds that end in the largest sub-flock."""
        positions = self.flight.frames[-1].positions
        return sub_flocks(positions).max(initial=0) / len(positions)


def falcon_attack(parameters: FlightParameters, seconds: int) -> Attack:
    events = parse_events(f"{FALCON_SECOND} falcon", parameters.nodes, seconds)
    leg = fly_leg(parameters, events, steps=seconds * STEPS_A_SECOND)
    return Attack(take_off(parameters, SideBySide()), Flight.of([leg]))
