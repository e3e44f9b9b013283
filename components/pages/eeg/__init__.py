"""EEG: from recordings or finished matrices to scalp plots and the SPARK radar."""

from components.pages.eeg import drawing, files, keeping
from components.pages.eeg.layout import PAGE

__all__ = ["PAGE", "drawing", "files", "keeping"]
