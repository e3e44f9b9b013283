"""Networks made from other networks, and what that changed."""
