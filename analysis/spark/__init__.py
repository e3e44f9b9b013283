"""The SPARK indices (Ranieri et al. 2025): cuts, flows and the spectrum of a random walk."""
