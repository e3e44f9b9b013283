"""A flight that is computed only as far as it is watched, and keeping it as tracks.

Each second is a cached task that builds on the one before. A new event changes the keys from its own second
on, so the flight up to there is not flown again.
"""

import secrets
from collections.abc import Sequence
from io import BytesIO

import numpy as np

from analysis.core.errors import NotReady
from analysis.motion.events import Event
from analysis.motion.flight import Flight, Leg, Takeoff, fly_leg
from analysis.motion.flocking import STEPS_A_SECOND
from analysis.workspace.jobs import Jobs
from analysis.workspace.store import Workspace
from analysis.workspace.tasks import Task
from analysis.workspace.uploads import Upload

SECONDS = 60


def leg_tasks(takeoff: Takeoff, events: Sequence[Event], second: int) -> list[list[Task[Leg]]]:
    """For each flock, the tasks of its seconds up to this one. A pair of k's keeps the second flock's k."""
    flocks: list[list[Task[Leg]]] = []
    for parameters in takeoff.parameters:
        keeps_k, tasks = bool(flocks) and takeoff.pair.beside == "k", list[Task[Leg]]()
        for number in range(second + 1):
            own = [one for one in events if one.step // STEPS_A_SECOND == number]
            own = [one for one in own if not (keeps_k and one.kind == "k")]
            tasks.append(Task(fly_leg, parameters, own, tasks[-1] if tasks else None))
        flocks.append(tasks)
    return flocks


def flown(jobs: Jobs, workspace: Workspace, flocks: Sequence[Sequence[Task[Leg]]]) -> list[Leg]:
    """Each flock's last leg. Until then, a call starts one more second, so an unwatched flight stops."""
    missing = [
        next(one for one in tasks if not one.is_stored(workspace))
        for tasks in flocks
        if not tasks[-1].is_stored(workspace)
    ]
    if missing:
        jobs.hurry(workspace, missing)
        if not all(tasks[-1].is_stored(workspace) for tasks in flocks):
            raise NotReady("The flight has not been computed this far yet.")
    return [workspace.results[tasks[-1].key] for tasks in flocks]


def keep_as_tracks(workspace: Workspace, flocks: Sequence[Sequence[Leg]], frames: int) -> list[Upload]:
    """The first `frames` of each flock, as a recording in the library."""
    kept = []
    for legs in flocks:
        flight, key = Flight.of(legs, frames), secrets.token_hex(12)
        np.savez(file := BytesIO(), positions=flight.positions, fps=STEPS_A_SECOND)
        with workspace.room_for(file.tell()):
            file.seek(0)
            workspace.uploads.receive(key, "flight.npz", file)
        kept.append(
            workspace.uploads.finish(key, "tracks", f"{flight.name}, {frames / STEPS_A_SECOND:.1f} s")
        )
    return kept
