"""Whether two sides keep to themselves more than in null networks, in words."""

from collections.abc import Iterable

from analysis.spark.nulls import NullComparison

KEY = "normalized_association"
_CAUSES = {"random": "chance", "rewired": "their degrees", "distance": "distance"}
_WORDS = {
    "Higher": "more separate",
    "Lower": "less separate",
    "No difference found": "not clearly more separate",
}


def separation(comparisons: Iterable[NullComparison]) -> str:
    """The end of a sentence about the sides, by the corrected p of their normalised association."""
    causes: dict[str, list[str]] = {}
    for comparison in comparisons:
        if words := _WORDS.get(comparison.findings[KEY]):
            causes.setdefault(words, []).append(_CAUSES[comparison.model])
    clauses = [f"{words} than {' or '.join(names)} would make them" for words, names in causes.items()]
    return f"are {', but '.join(clauses)}" if clauses else "have not been tested against chance"
