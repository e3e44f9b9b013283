"""Explore: a network's communities in eigenvector space and in its own, linked."""

from components.pages.explore import categories, drawing, exporting, selecting, trusting
from components.pages.explore.layout import PAGE

__all__ = ["PAGE", "categories", "drawing", "exporting", "selecting", "trusting"]
