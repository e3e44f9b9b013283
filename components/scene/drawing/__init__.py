"""Draws a scene with matplotlib as assets/viewer does in the browser. Slow to import, so import it late."""
