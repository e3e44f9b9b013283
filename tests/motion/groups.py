"""Groups whose leaders are known, and groups that have none."""

import numpy as np
from scipy.ndimage import gaussian_filter1d

from analysis import Tracks


def wandering(rng, frames, count=1, pace=15, swing=0.6):
    """Smooth angles, which change over about `pace` frames."""
    angles = gaussian_filter1d(rng.normal(size=(frames + 8 * pace, count)), pace, axis=0)[
        4 * pace : -4 * pace
    ]
    return swing * angles * np.sqrt(2 * np.sqrt(np.pi) * pace)


def walked(rng, angles, noise=0.0, gaps=0.0):
    """Steps of length 1. Half of the `gaps` are single frames, and half are runs of 20."""
    frames, count = angles.shape
    places = np.cumsum(np.stack([np.cos(angles), np.sin(angles)], axis=2), axis=0)
    places += rng.uniform(0, 30, (count, 2)) + noise * rng.normal(size=places.shape)
    runs = (rng.random((frames // 20 + 1, count)) < gaps / 2).repeat(20, axis=0)[:frames]
    places[runs | (rng.random((frames, count)) < gaps / 2)] = np.nan
    return Tracks.from_array(places)


def followers(seed, delays, frames=600, own=0.1, **flaws):
    """Each repeats one course after its delay, and also wanders a little on its `own`."""
    rng, delays = np.random.default_rng(seed), np.asarray(delays)
    course = wandering(rng, frames + 200)[:, 0]
    angles = np.interp(np.arange(frames)[:, None] + 150 - delays, np.arange(course.size), course)
    return walked(rng, angles + wandering(rng, frames, delays.size, swing=own), **flaws)


LEADERLESS = {
    "random walkers": lambda rng, frames, count: (
        np.cumsum(rng.normal(0, 0.15, (frames, count)), axis=0) + rng.uniform(0, 7, count)
    ),
    "slow curves": lambda rng, frames, count: wandering(rng, frames, count, 60, 1) + rng.uniform(0, 7, count),
    "one way, each on its own": lambda rng, frames, count: wandering(rng, frames, count, swing=0.3),
    "all turn at once": lambda rng, frames, count: (
        wandering(rng, frames) + wandering(rng, frames, count, swing=0.1)
    ),
    "straight lines": lambda rng, frames, count: np.zeros((frames, count)) + rng.normal(0, 0.2, count),
}


def leaderless(kind, seed, count=20, frames=400, **flaws):
    rng = np.random.default_rng(seed)
    return walked(rng, LEADERLESS[kind](rng, frames, count), **flaws)
