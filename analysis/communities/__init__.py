"""Ways to divide a network."""
