"""Compare: telling subjects apart by their scans, and any two scans overlaid."""

from components.pages.identify import cohort, pair
from components.pages.identify.layout import PAGE

__all__ = ["PAGE", "cohort", "pair"]
