"""The largest inputs that are accepted. Each is above the CDI paper's connectomes."""

from analysis.core.errors import UserError

MAX_NODES = 5_000_000
MAX_EDGES = 300_000_000
MAX_FILE_BYTES = 4 * 2**30
MAX_UNPACKED_BYTES = 8 * 2**30


def check_size(nodes: int, edges: int = 0) -> None:
    """Refuse a network that is too large. Call this before allocating anything of that size."""
    if nodes > MAX_NODES:
        raise UserError(f"{nodes:,} nodes is past the limit of {MAX_NODES:,}.")
    if edges > MAX_EDGES:
        raise UserError(f"{edges:,} edges is past the limit of {MAX_EDGES:,}.")
