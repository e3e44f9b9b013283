"""Seeded network generators."""
