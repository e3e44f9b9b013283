"""From an EEG recording, or a finished matrix, to one directed network a frequency band."""
