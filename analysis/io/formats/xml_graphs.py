"""GraphML and GEXF. NetworkX refuses mixed edges, nested nodes and much of GEXF 1.3, and is slower."""

import io
import json
import re
from collections import defaultdict
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, fromstring

import numpy as np
from defusedxml.ElementTree import iterparse

from analysis.core.conversion import Record
from analysis.core.errors import UserError
from analysis.core.text import counted, listed
from analysis.io.files import first_lines, open_binary, parsing
from analysis.io.native import FACTS
from analysis.io.networks.draft import Draft
from analysis.io.networks.records import DRAWN, Records, choose_relation, numeral
from analysis.io.options import Decisions
from analysis.io.registry import Format

_WHOLE = ("int", "integer", "long", "short", "byte", "biginteger")
_REAL = ("float", "double", "bigdecimal")
_TRUTH = {"true": True, "1": True, "false": False, "0": False}
_ONE_WAY = {"directed": True, "undirected": False, "mutual": False}
_Keys = dict[str | None, tuple[str, str]]
"""The name and the type of each attribute, by its id."""


def read_graphml(path: Path, decisions: Decisions) -> Draft:
    with parsing(path, "GraphML"):
        root = _root(path, "graphml")
        graphs = root.findall("graph")
        names = [(str(place), graph.get("id", "")) for place, graph in enumerate(graphs, 1)]
        graph = graphs[choose_relation(path.name, names, decisions)]
        if graph.find(".//hyperedge") is not None:
            raise UserError(f"{path.name} has hyperedges. Export it with edges of two ends each.")
        records = Records(_ONE_WAY.get(graph.get("edgedefault", "")))
        node_keys = _keys(root, "node", records.node_defaults)
        edge_keys = _keys(root, "edge", records.edge_defaults)
        about = _data(graph, _keys(root, "graph", {}))
        records.facts = {"meaning": about.get("meaning")} | json.loads(about.get(FACTS, "{}"))
        for level in graph.iter("graph"):
            usual = _ONE_WAY.get(level.get("edgedefault", ""), records.directed)
            for edge in level.findall("edge"):
                way = _way(edge, "directed", _TRUTH, usual)
                records.edges.append((_id(edge, "source"), _id(edge, "target"), way, _data(edge, edge_keys)))
        _add_graphml_nodes(graph, node_keys, records, decisions.notes)
        if records.directed and (bare := len(graph.findall(".//Arrows[@target='none']"))):
            decisions.notes.append(
                f"The drawing has {counted(bare, 'edge')} with no arrow at the target. Arrows were ignored."
            )
        return records.draft(decisions)


def _keys(root: Element, owner: str, defaults: Record) -> _Keys:
    """Cytoscape declares its edges' keys for nodes, so the keys of other owners serve where none is own."""
    keys: _Keys = {}
    for key in sorted(root.findall("key"), key=lambda key: key.get("for") == owner):
        name, kind = keys[key.get("id")] = key.get("attr.name") or _id(key, "id"), key.get("attr.type", "")
        if key.get("for", "all") in (owner, "all") and (default := key.findtext("default", "")).strip():
            defaults[name] = _typed(default, kind)
    return keys


def _data(element: Element, keys: _Keys) -> Record:
    record: Record = {}
    for data in element.findall("data"):
        if len(data):
            record = _drawing(data) | record
        elif data.text:
            name, kind = keys.get(data.get("key")) or (_id(data, "key"), "")
            record[name] = _typed(data.text, kind)
    return record


def _drawing(data: Element) -> Record:
    """yEd keeps the label and the box inside its own markup."""
    record: Record = {}
    for part in data.iter():
        text = part.text if part.tag in ("NodeLabel", "EdgeLabel", "Label.Text") else part.get("Text")
        if text := " ".join((text or "").split()):
            record.setdefault("label", numeral(text) if part.tag == "EdgeLabel" else text)
        elif part.tag in ("Geometry", "RectD"):
            box = {name.lower(): value for name, value in part.items()}
            x, y, width, height = (float(box.get(name, 0)) for name in ("x", "y", "width", "height"))
            record.setdefault(DRAWN, {"x": x + width / 2, "y": y + height / 2})
    return record


def _add_graphml_nodes(graph: Element, keys: _Keys, records: Records, notes: list[str]) -> None:
    """A node that holds a graph is a group: it names its members, and is a node only if it has edges."""
    linked, groups = {end for edge in records.edges for end in edge[:2]}, []
    members: dict[Element, Record] = {}
    for level in graph.iter("graph"):
        for node in level.findall("node"):
            own, record = _id(node, "id"), members.get(level, {}) | _data(node, keys)
            if (inner := node.find("graph")) is not None and inner.find("node") is not None:
                members[inner] = {"group": str(record.get("label") or record.get("name") or own)}
                if own not in linked:
                    groups.append(members[inner]["group"])
                    continue
            records.nodes.append((own, record))
    if groups:
        notes.append(
            f"Read {counted(len(groups), 'group')} as the attribute “group”, not as nodes: {listed(groups)}."
        )


def read_gexf(path: Path, decisions: Decisions) -> Draft:
    with parsing(path, "GEXF"):
        root = _root(path, "gexf")
        graph = root.findall("graph")[0]
        records = Records(_way(graph, "defaultedgetype", _ONE_WAY, False))
        if (description := root.findtext("meta/description", "")).startswith(FACTS + " {"):
            records.facts = json.loads(description.removeprefix(FACTS))
        node_keys = _declared(graph, "node", records.node_defaults)
        edge_keys = _declared(graph, "edge", records.edge_defaults)
        changing: set[str] = set()
        names = {_id(node, "id"): node.get("label") or _id(node, "id") for node in graph.iter("node")}
        parents = {
            inner: _id(node, "id") for node in graph.iter("node") for inner in node.findall("nodes/node")
        }
        for node in graph.iter("node"):
            record = _attvalues(node, node_keys, changing)
            if label := node.get("label"):
                record["label"] = label
            if (position := node.find("position")) is not None:
                record[DRAWN] = dict(position.attrib)
            if parent := names.get(node.get("pid") or parents.get(node, "")):
                record.setdefault("parent", parent)
            records.nodes.append((_id(node, "id"), record))
        for edge in graph.iter("edge"):
            record = _attvalues(edge, edge_keys, changing)
            if weight := edge.get("weight"):
                record.setdefault("weight", numeral(weight))
            way = _way(edge, "type", _ONE_WAY, records.directed)
            records.edges.append((_id(edge, "source"), _id(edge, "target"), way, record))
        if graph.get("mode") == "dynamic":
            decisions.notes.append("The network changes over time. Kept the nodes and edges of all times.")
        if changing:
            decisions.notes.append(
                f"Combined the values that change over time ({listed(sorted(changing))}): numbers by their "
                "mean, weighted by duration if every interval has both ends, and text by the last one listed."
            )
        return records.draft(decisions)


def _declared(graph: Element, owner: str, defaults: Record) -> _Keys:
    """An edge's weight may be an attribute: by its title in the standard, and by its id in Gephi."""
    keys: _Keys = {"weight": ("weight", "double")}
    for key in graph.findall(f"attributes[@class='{owner}']/attribute"):
        own, kind = _id(key, "id"), key.get("type", "")
        name = key.get("title") or own
        name = "weight" if owner == "edge" and "weight" in (own.lower(), name.lower()) else name
        keys[own] = name, kind
        if default := key.findtext("default"):
            defaults[name] = _typed(default, kind)
    return keys


def _attvalues(element: Element, keys: _Keys, changing: set[str]) -> Record:
    """`changing` gains the names of the attributes that have several values."""
    found = defaultdict(list)
    for group in element.findall("attvalues"):
        for one in group:
            own = one.get("for") or _id(one, "id")  # GEXF 1.0 has id
            name, kind = keys.get(own, (own, ""))
            found[name].append((_typed(one.get("value", ""), kind), one))
    record = {name: spells[-1][0] for name, spells in found.items()}
    for name, spells in found.items():
        if len(spells) > 1:
            changing.add(name)
            values: list[Any] = [
                numeral(value) if name == "weight" and isinstance(value, str) else value
                for value, _ in spells
            ]
            if all(type(value) in (int, float) for value in values):
                spans = [_time(one, "end") - _time(one, "start") for _, one in spells]
                is_timed = 0 < sum(spans) < np.inf and min(spans) >= 0
                shares = spans if is_timed else [1.0] * len(spans)
                record[name] = sum(a * b for a, b in zip(values, shares, strict=True)) / sum(shares)
    return record


def _time(element: Element, end: str) -> float:
    """NaN if it is not given. GEXF 1.2 writes an end that is left out of its interval as “endopen”."""
    time = numeral(element.get(end) or element.get(f"{end}open") or "nan")
    if isinstance(time, str):
        with suppress(ValueError):
            moment = datetime.fromisoformat(time)
            return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
        return np.nan
    return time


def _root(path: Path, tag: str) -> Element:
    """Without namespaces, of which each version and writer has its own."""
    with open_binary(path, is_text=True) as file:
        content = file.read().lstrip()
    # Entities are declared before the root, so the slow, guarded parser need go no further.
    next(iterparse(io.BytesIO(content), ("start",)))
    root, plain = fromstring(content), dict[str, str]()
    for element in root.iter():
        element.tag = plain.get(element.tag) or plain.setdefault(element.tag, element.tag.rpartition("}")[2])
    if root.tag != tag or root.find("graph") is None:
        raise ValueError(f"it has no <graph> inside <{tag}>")
    return root


def _id(element: Element, name: str) -> str:
    if not (value := element.get(name, "").strip()):
        raise ValueError(f"an <{element.tag}> has no {name}")
    return value


def _way(element: Element, name: str, words: dict[str, bool], usual: bool | None) -> bool | None:
    word = element.get(name, "").strip().lower()
    if word and word not in words:
        raise ValueError(f"an <{element.tag}> has {name}=“{word}”, which is none of {', '.join(words)}")
    return words.get(word, usual)


def _typed(text: str, kind: str) -> Any:
    """Lists stay text, and so does a value that is not of its type."""
    if kind in _REAL or kind in _WHOLE:
        return int(text) if text.isdecimal() else numeral(text) if text.strip() else None
    return _TRUTH.get(text.strip().lower(), text) if kind == "boolean" else text


def _starts_with(tag: str, path: Path) -> bool:
    return bool(re.search(rf"<(\w+:)?{tag}\b", " ".join(first_lines(path, 200))))


FORMATS = [
    Format(title, (ending,), read, "network", signature, most_bytes=384 * 2**20)
    for title, read in (("GraphML", read_graphml), ("GEXF", read_gexf))
    for ending, signature in ((f".{title.lower()}", None), (".xml", partial(_starts_with, title.lower())))
]
