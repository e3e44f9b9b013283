"""Functions that the tests' workers import."""

import os
import time

from analysis.core.progress import offer, report

_seen = []


def held_until(path, name):
    """Reports its process's number, and ends once `path` exists."""
    report(str(os.getpid()))
    while not path.exists():
        time.sleep(0.02)
    return name


def same_object_as_last_time(value):
    _seen.append(value)
    return len(_seen) > 1 and _seen[-2] is value


def early_then_held(signal):
    offer(held_until, "another function's")
    offer(early_then_held, "early")
    held_until(signal, "")
    return "whole"
