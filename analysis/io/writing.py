"""Writing a network so that other tools can read it, and so that it reads back unchanged."""

import json
import re
from collections.abc import Callable, Collection, Iterable, Mapping
from itertools import chain, count
from pathlib import Path
from typing import IO, Any
from xml.etree import ElementTree

import numpy as np
from numpy.typing import ArrayLike

from analysis.core.errors import UserError
from analysis.core.files import replacing
from analysis.core.network import Network
from analysis.io import native
from analysis.io.networks.edge_lists import ATTRIBUTE, AXES, ENDS, ORDER, TEXT_ATTRIBUTE
from analysis.io.tables.export import csv_text

# Names that the graph formats, NetworkX or our readers treat as something other than an attribute.
_RESERVED = {"id", "label", "name", "x", "y", "z", "viz", "graphics", "pid", "parents", "start", "end"}
_RESERVED |= {"spells", "slices", "key", "node_for_adding", "self"}
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def write_network(
    network: Network, path: Path | str, *, extra: Mapping[str, ArrayLike] | None = None
) -> list[Path]:
    """Write a network to a file that reads back unchanged, and return a list of the file written.

    The ending of `path` sets the format: .graphml, .gexf, .csv, .npz or .mat. `extra` holds more columns by
    name, such as communities, with one value a node. One whose name the `network` has already gets
    "eigenscope_" in front. An existing file is replaced only by a whole one.
    """
    path = Path(path)
    writer = _WRITERS.get(path.suffix.lower())
    if writer is None:
        raise UserError(f"{path.name} must end in one of {', '.join(WRITE_ENDINGS)}, which sets the format.")
    if extra:
        added = {name: extra[wanted] for wanted, name in extra_names(network, extra).items()}
        network = network.with_details(attributes={**network.attributes, **added})
    if not path.parent.is_dir():
        raise UserError(f"{path} can't be written: there is no folder {path.parent}.")
    try:
        with replacing(path) as file:
            writer(network, file)
    except OSError as error:
        raise UserError(f"{path} can't be written: {error.strerror}.") from None
    return [path]


def extra_names(network: Network, wanted: Iterable[str]) -> dict[str, str]:
    """The name under which each extra column is written.

    If the network has a column or an axis of that name, in any letter case, it gets "eigenscope_" in front.
    """
    axes = "" if network.positions is None else "xyz"
    taken, names = {name.casefold() for name in (*network.attributes, *axes)}, {}
    for name in wanted:
        offers = chain([name, f"eigenscope_{name}"], (f"eigenscope_{name}_{number}" for number in count(2)))
        names[name] = next(offer for offer in offers if offer.casefold() not in taken)
        taken.add(names[name].casefold())
    return names


def renaming_notes(network: Network, wanted: Iterable[str]) -> list[str]:
    """What to tell the user about `extra_names`."""
    return [
        f"The network has a column “{name}” of its own, so the new one was written as “{used}”."
        for name, used in extra_names(network, wanted).items()
        if used != name
    ]


def _write_csv(network: Network, file: IO[bytes]) -> None:
    """One row an edge, with the details of both its nodes. An isolated node is a loop of weight 0."""
    import pandas as pd

    sources, targets, weights = network.edges()
    alone = np.setdiff1d(np.arange(network.node_count), np.concatenate([sources, targets]))
    ends = dict(zip(ENDS, (np.concatenate([nodes, alone]) for nodes in (sources, targets)), strict=True))
    labels = np.array(network.labels, dtype=object)
    columns: dict[str, Any] = {end: labels[nodes] for end, nodes in ends.items()}
    columns["Weight"] = np.concatenate([weights, np.zeros(alone.size)])
    columns |= {"Type": "Directed" if network.directed else "Undirected", "Meaning": network.meaning}
    details: dict[str, Any] = {ORDER: np.arange(1, network.node_count + 1)}
    if network.positions is not None:
        details |= dict(zip(AXES, network.positions.T, strict=False))
    for name, values in network.attributes.items():
        details[(TEXT_ATTRIBUTE if values.dtype == object else ATTRIBUTE) + name] = values
    columns |= {
        end + suffix: values[nodes] for end, nodes in ends.items() for suffix, values in details.items()
    }
    file.write(csv_text(pd.DataFrame(columns)).encode())


def _write_mat(network: Network, file: IO[bytes]) -> None:
    from scipy.io import savemat

    variables: dict[str, Any] = {
        native.FACTS: native.VERSION,
        "adjacency": network.adjacency.tocsc(),
        "labels": np.array(network.labels, dtype=object),
        "directed": network.directed,
        "meaning": network.meaning,
    }
    if network.positions is not None:
        variables["positions"] = network.positions
    if network.attributes:
        spelled = (
            re.sub(r"^(?![A-Za-z])", "a", re.sub(r"\W", "_", name, flags=re.ASCII))[:40]
            for name in network.attributes
        )
        variables["attributes"] = dict(zip(_distinct(spelled, ()), network.attributes.values(), strict=True))
        variables["attribute_names"] = np.array(list(network.attributes), dtype=object)
    savemat(file, variables, long_field_names=True, oned_as="column", do_compression=True)


def _write_graphml(network: Network, file: IO[bytes]) -> None:
    import networkx as nx

    graph, facts = _graph(network)
    graph.graph[native.FACTS] = facts
    nx.write_graphml_xml(graph, file, named_key_ids=False)


def _write_gexf(network: Network, file: IO[bytes]) -> None:
    from networkx.readwrite.gexf import GEXFWriter

    graph, facts = _graph(network)
    for _, record in graph.nodes(data=True):
        if "x" in record and "y" in record:
            record["viz"] = {"position": {axis: record.get(axis, 0.0) for axis in "xyz"}}
    writer = GEXFWriter(graph)
    # GEXF has no attributes for the graph itself.
    ElementTree.SubElement(writer.xml.find("meta"), "description").text = f"{native.FACTS} {facts}"
    writer.write(file)


def _graph(network: Network) -> tuple[Any, str]:
    """The NetworkX graph, and JSON with what the formats can't say for themselves."""
    texts = [values for values in network.attributes.values() if values.dtype == object]
    for group in (network.labels, network.attributes, [network.name], *texts):
        if found := next(filter(_NOT_XML.search, group), None):
            raise UserError(f"XML can't hold the control character in {found!r}. Export as .npz or .mat.")
    keys = dict(zip(_distinct(network.attributes, _RESERVED), network.attributes.items(), strict=True))
    graph = network.with_details(attributes={key: values for key, (_, values) in keys.items()}).to_networkx()
    facts = {
        "meaning": network.meaning,
        "dimensions": None if network.positions is None else network.positions.shape[1],
        "attributes": {
            key: [name, "text" if values.dtype == object else "number"]
            for key, (name, values) in keys.items()
        },
    }
    return graph, json.dumps(facts)


def _distinct(names: Iterable[str], reserved: Collection[str]) -> list[str]:
    keys: list[str] = []
    for name in names:
        while name.lower() in reserved or name in keys:
            name += "_"
        keys.append(name)
    return keys


_WRITERS: dict[str, Callable[[Network, IO[bytes]], None]] = {
    ".graphml": _write_graphml,
    ".gexf": _write_gexf,
    ".csv": _write_csv,
    ".npz": native.save,
    ".mat": _write_mat,
}
WRITE_ENDINGS = tuple(_WRITERS)
