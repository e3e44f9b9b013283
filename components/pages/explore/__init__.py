"""Explore: a network's communities in eigenvector space and in its own, linked."""

from components.pages.explore import drawing, exporting, selecting, trusting
from components.pages.explore.layout import PAGE

__all__ = ["PAGE", "drawing", "exporting", "selecting", "trusting"]
