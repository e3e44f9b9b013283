"""SPARK: a network's cuts and random walk, against chance, thresholds and other networks."""

from components.pages.spark.layout import PAGE

__all__ = ["PAGE"]
