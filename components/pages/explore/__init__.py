"""Explore: a network's communities in eigenvector space and in its own, linked."""

from components.pages.explore import drawing, selecting
from components.pages.explore.layout import PAGE

__all__ = ["PAGE", "drawing", "selecting"]
