"""Learn: six short lessons, each a few steps with live figures."""

from components.pages.learn import teaching
from components.pages.learn.layout import PAGE

__all__ = ["PAGE", "teaching"]
