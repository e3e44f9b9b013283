"""Flock: which birds can turn a model flock fastest, and who leads a recorded one."""

from components.pages.flock import links, model, startle, tracks
from components.pages.flock.layout import PAGE

__all__ = ["PAGE", "links", "model", "startle", "tracks"]
