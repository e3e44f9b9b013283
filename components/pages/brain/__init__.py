"""Brain: a connectome's communities inside the cortex."""

from components.pages.brain import callbacks
from components.pages.brain.layout import PAGE

__all__ = ["PAGE", "callbacks"]
