"""Groups that move: communities and leaders in recorded tracks."""
