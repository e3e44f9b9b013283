"""What names and coordinates say about places in the head."""
