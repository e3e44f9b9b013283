"""Who leads a network, and how it divides."""
