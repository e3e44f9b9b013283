"""The built-in examples, and recipes: short texts from which any machine rebuilds a generated network."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

from analysis.core.errors import UserError
from analysis.core.naming import name_with_settings
from analysis.core.network import Network, Origin
from analysis.core.parameters import Parameters
from analysis.generators.catalogue import GENERATORS, generate
from analysis.generators.sketch import sketch

_IMPLIED = {"rule": "nearest", "blind_angle": 0}
"""What a recipe means by saying nothing. Stored views and selections are filed by recipe."""


@dataclass(frozen=True)
class Example:
    title: str
    description: str


def recipe(kind: str, **values: Any) -> str:
    """Such as "flock:nodes=1200,k=7,...". Defaults are spelled out, so that a link outlives them."""
    settings = asdict(GENERATORS[kind].parameters.from_mapping(values)).items()
    said = (f"{name}={value}" for name, value in settings if value not in (None, _IMPLIED.get(name)))
    return f"{kind}:{','.join(said)}"


def is_recipe(text: str) -> bool:
    return ":" in text


def recipe_parameters(text: str) -> Parameters | None:
    """The checked settings of a recipe, without building anything. None where there are none."""
    kind, _, settings = text.partition(":")
    if kind == "sketch" or (kind == "classic" and settings in _CLASSICS):
        return None
    if kind not in GENERATORS:
        raise UserError(f"“{text[:80]}” does not describe a network that can be generated.")
    values = dict(setting.partition("=")[::2] for setting in settings.split(","))
    return GENERATORS[kind].parameters.from_mapping(values)


def recipe_title(text: str) -> str:
    if text in EXAMPLES:
        return EXAMPLES[text].title
    parameters = recipe_parameters(text)
    if parameters is None:
        return build(text).name
    return name_with_settings(GENERATORS[text.partition(":")[0]].title, parameters)


def build(text: str) -> Network:
    """The network that a recipe describes."""
    kind, _, settings = text.partition(":")
    if parameters := recipe_parameters(text):
        return generate(kind, **asdict(parameters))
    if kind == "sketch":
        return sketch(filter(None, settings.split(",")))
    import networkx as nx

    graph = getattr(nx, _CLASSICS[settings])()
    if settings == "karate":  # Zachary numbered the members from 1
        graph = nx.convert_node_labels_to_integers(graph, first_label=1)
    return Network.from_networkx(graph, name=EXAMPLES[text].title, origin=Origin(kind, {"name": settings}))


_CLASSICS = {"karate": "karate_club_graph", "les-miserables": "les_miserables_graph"}

EXAMPLES: Mapping[str, Example] = {
    recipe("knnr", nodes=400): Example(
        "Nearest neighbours", "400 points in a square, each following its 10 nearest."
    ),
    recipe("flock"): Example("Starling flock", "1,200 birds in 3D, each watching 7 others."),
    recipe("knnr", k_min=3): Example("Uneven neighbours", "100 points that follow from 3 to 10 others."),
    recipe("knnr", nodes=200, k=4): Example(
        "Closed groups", "With only 4 neighbours, some groups stop listening."
    ),
    recipe("random", k_min=3): Example("Random network", "100 nodes that follow others at random."),
    recipe("two-cluster"): Example("Two clusters", "The SPARK paper's model: 75% of edges stay inside."),
    "classic:karate": Example("Karate club", "34 members of a club that split (Zachary 1977)."),
    "classic:les-miserables": Example("Les Misérables", "77 characters who share chapters (Knuth 1993)."),
}
DEFAULT_EXAMPLE = next(iter(EXAMPLES))
