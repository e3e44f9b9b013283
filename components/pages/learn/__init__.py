"""Learn: short lessons, each a few steps with live figures."""

from components.pages.learn import callbacks
from components.pages.learn.layout import PAGE

__all__ = ["PAGE", "callbacks"]
