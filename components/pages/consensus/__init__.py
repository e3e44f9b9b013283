"""Consensus: the ways to choose a network's leaders, measured against the certified optimum."""

from components.pages.consensus import callbacks
from components.pages.consensus.layout import PAGE

__all__ = ["PAGE", "callbacks"]
