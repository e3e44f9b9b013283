"""EEG: from recordings or finished matrices to scalp plots and the SPARK radar."""

from components.pages.eeg import callbacks, files, links
from components.pages.eeg.layout import PAGE

__all__ = ["PAGE", "callbacks", "files", "links"]
