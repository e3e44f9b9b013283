"""Flock: which birds can turn a model flock fastest, and who leads a recorded one."""

from components.pages.flock import leaving, model, recorded, startling
from components.pages.flock.layout import PAGE

__all__ = ["PAGE", "leaving", "model", "recorded", "startling"]
