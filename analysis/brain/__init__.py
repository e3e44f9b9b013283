"""Connectomes: communities in anatomical space, and telling subjects apart by them."""
