"""Laplacians, the random walk as an operator, and the only calls of eigensolvers."""
