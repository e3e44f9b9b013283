"""The papers' studies. Each returns tables."""
