"""Whether two sides keep to themselves more than in null networks, in words."""

from collections.abc import Iterable

from analysis.spark.nulls import NULL_MODELS, NullComparison

KEY = "normalized_association"
_WORDS = {
    "Higher": "more separate",
    "Lower": "less separate",
    "No difference found": "not clearly more separate",
}


def separation(comparisons: Iterable[NullComparison]) -> str:
    """The end of a sentence about the sides, by the corrected p of their normalised association."""
    models: dict[str, list[str]] = {}
    for comparison in comparisons:
        if words := _WORDS.get(comparison.findings[KEY]):
            name = "random" if comparison.model == "random" else NULL_MODELS[comparison.model].lower()
            models.setdefault(words, []).append(name)
    clauses = [f"{words} than in {' or '.join(names)} nulls" for words, names in models.items()]
    return f"are {', but '.join(clauses)}" if clauses else "have not been tested against chance"
