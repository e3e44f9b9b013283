"""Brain: a connectome's communities in anatomical space."""

from components.pages.brain import drawing, selecting
from components.pages.brain.layout import PAGE

__all__ = ["PAGE", "drawing", "selecting"]
