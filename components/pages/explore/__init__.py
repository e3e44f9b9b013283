"""Explore: a network's communities in eigenvector space and in its own, linked."""

from components.pages.explore import callbacks, categories, comparison
from components.pages.explore.layout import PAGE

__all__ = ["PAGE", "callbacks", "categories", "comparison"]
