"""What each index is called, what it means and how it is defined."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Definition:
    title: str
    meaning: str
    formula: str


def _sided(x: str, y: str) -> dict[str, Definition]:
    a, b = x.lower(), y.lower()
    return {
        f"cut_{a}{b}": Definition(
            f"Cut {x}→{y}", f"The weight of the edges from {x} to {y}.", f"w({x}, {y})"
        ),
        f"association_{a}": Definition(
            f"Association {x}", f"The weight of all edges that start in {x}.", f"w({x}, V)"
        ),
        f"conductance_{a}": Definition(
            f"Conductance {x}", f"The cut relative to all that starts in {x}.", f"cut / w({x}, V)"
        ),
        f"flow_{a}{b}": Definition(
            f"Flow {x}→{y}", f"The chance that a walker's next step goes from {x} to {y}.", f"Q({x}, {y})"
        ),
        f"flow_{a}{a}": Definition(
            f"Flow within {x}", f"The chance that a walker is in {x} and stays there.", f"Q({x}, {x})"
        ),
        f"bottleneck_{a}": Definition(
            f"Bottleneck {x}", f"The chance that a walker in {x} leaves it in one step.", f"Q(A, B) / π({x})"
        ),
    }


_ALL = (
    _sided("A", "B")
    | _sided("B", "A")
    | {
        "cut": Definition("Cut", "The weight of the edges that cross, either way.", "w(A, B) + w(B, A)"),
        "normalized_cut": Definition(
            "Normalised cut",
            "How strongly the sides are joined. Low means well separated.",
            "cut/w(A, V) + cut/w(B, V)",
        ),
        "normalized_association": Definition(
            "Normalised association",
            "How much each side keeps to itself: 2 if wholly, about 1 at random.",
            "w(A, A)/w(A, V) + w(B, B)/w(B, V)",
        ),
        "edge_measure": Definition(
            "Edge measure", "The chance that a walker's next step changes side.", "Q(A, B) + Q(B, A)"
        ),
        "algebraic_connectivity": Definition(
            "Algebraic connectivity", "How hard the network is to cut in two.", "λ₂ of (Γ + Γᵀ)/2"
        ),
        "spectral_gap": Definition(
            "Spectral gap", "How fast a walker forgets where it started.", "1 − |λ₂(P)|"
        ),
        "relaxation_time": Definition(
            "Relaxation time", "The steps that a walker takes to forget its start.", "1 / (1 − |λ₂(P)|)"
        ),
        "inverse_second_eigenvalue": Definition(
            "Inverse second eigenvalue",
            "The MATLAB toolbox's relaxation time. It falls as mixing slows.",
            "1 / |λ₂(P)|",
        ),
    }
)

_ORDER = """
cut_ab cut_ba cut association_a association_b conductance_a conductance_b
normalized_cut normalized_association
flow_ab flow_ba flow_aa flow_bb edge_measure bottleneck_a bottleneck_b
algebraic_connectivity spectral_gap relaxation_time inverse_second_eigenvalue
"""

INDICES: Mapping[str, Definition] = {key: _ALL[key] for key in _ORDER.split()}

PRESETS: Mapping[str, tuple[str, ...]] = {
    # The paper's "relaxation time" is the toolbox's, which is our inverse second eigenvalue.
    "fig-6": (
        "normalized_association",
        "edge_measure",
        "inverse_second_eigenvalue",
        "normalized_cut",
        "algebraic_connectivity",
    ),
    "fig-9": ("normalized_association", "edge_measure", "normalized_cut", "cut_ab", "cut_ba"),
}
"""The axes of the paper's two radar charts."""
