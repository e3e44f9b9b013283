"""Pajek's networks and projects. NetworkX needs a line for every vertex, and misses lists and relations."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from analysis.core.arrays import Floats
from analysis.core.errors import UserError
from analysis.core.limits import check_size
from analysis.core.network import numbered
from analysis.core.text import listed
from analysis.io.files import read_text
from analysis.io.networks.draft import Draft, unique_labels
from analysis.io.networks.records import ALL_RELATIONS, choose_relation, draft_of_links, numeral, two_modes
from analysis.io.options import Decisions
from analysis.io.registry import Format
from analysis.io.tables.cells import excerpt

_WORD = re.compile(r'"([^"]*)"|(\S+)')
_HEADER = re.compile(r"\*\s*([A-Za-z]*)\s*(.*)")
_RELATION = re.compile(r"(?::\s*(\d+)|(\d+)\s*:)\s*(.*)")
_LINKS = ("arcs", "edges", "arcslist", "edgeslist")
_COLUMNS = ("partition", "vector")
_UNUSED = ("permutation", "cluster", "hierarchy")


@dataclass
class _Network:
    """`links` has four numbers for each link of each relation, as `draft_of_links` takes them."""

    name: str
    size: int
    first_mode: int
    labels: dict[int, str] = field(default_factory=dict)
    points: dict[int, tuple[float, ...]] = field(default_factory=dict)
    relations: dict[str, str] = field(default_factory=dict)
    links: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    matrices: dict[str, list[float]] = field(default_factory=dict)

    def node(self, word: str) -> int:
        if not word.isdecimal() or not 0 < (node := int(word)) <= self.size:
            raise ValueError(f"“{excerpt(word)}” is not a vertex from 1 to {self.size:,}")
        return node - 1

    def add_vertex(self, words: list[str]) -> None:
        """The coordinates are the first numbers in a row. SocNetV writes colours before them."""
        node = self.node(words[0])
        self.labels[node] = "".join(words[1:2]).strip()
        values = [numeral(word.replace(",", ".")) for word in words[2:12]]
        if run := re.search("nnn?", "".join("w" if isinstance(value, str) else "n" for value in values)):
            self.points[node] = tuple(map(float, values[run.start() : run.end()]))

    def add_links(self, section: str, relation: str, words: list[str]) -> None:
        if words[0].endswith(":") and words[0][:-1].isdecimal():
            relation = words.pop(0)[:-1]
        links, source, way = self.links[relation], self.node(words[0]), section.startswith("arcs")
        if section.endswith("list"):
            for word in words[1:]:
                links += source, self.node(word), 1.0, way
        else:
            # A drawing's keyword or a time interval may stand where the weight would.
            weight = numeral(words[2]) if len(words) > 2 else 1.0
            if isinstance(weight, str) and not re.fullmatch(r"[A-Za-z]+\d?|\[.*", weight):
                raise ValueError(f"the weight “{excerpt(weight)}” is not a number with a decimal point")
            links += source, self.node(words[1]), 1.0 if isinstance(weight, str) else weight, way

    def table(self, relation: str, file: str) -> Floats:
        links = np.reshape(self.links.get(relation, []), (-1, 4))
        if relation not in self.matrices:
            return links
        cells = np.array(self.matrices[relation])
        offset = 0 if cells.size == self.size**2 else self.first_mode
        height, width = offset or self.size, self.size - offset
        if cells.size != height * width:
            raise UserError(f"The matrix in {file} has {cells.size:,} cells, not {height:,} × {width:,}.")
        rows, columns = np.divmod(filled := np.flatnonzero(cells), width)
        ways = np.full(filled.size, 0 if offset else np.nan)
        return np.vstack([links, np.column_stack([rows, columns + offset, cells[filled], ways])])

    def positions(self) -> Floats | None:
        """Writers fill in the same point for every vertex if there is no drawing, and one z if it is flat."""
        if len(set(self.points.values())) < 2:
            return None
        points = np.full((self.size, 3), np.nan)
        for node, point in self.points.items():
            points[node, : len(point)] = point
        return points if len({point[2:] for point in self.points.values()} - {()}) > 1 else points[:, :2]


@dataclass
class _Project:
    """`columns` are its partitions and vectors. The other fields say where the reading stands."""

    networks: list[_Network] = field(default_factory=list)
    columns: list[tuple[str, list[float]]] = field(default_factory=list)
    section: str = ""
    title: str = ""
    relation: str = ""
    is_counted: bool = False

    def take(self, line: str) -> None:
        if header := _HEADER.match(line):
            self._start(header[1].lower(), header[2])
            return
        words = [quoted or bare for quoted, bare in _WORD.findall(line)] if '"' in line else line.split()
        if self.section in _LINKS:
            self.networks[-1].add_links(self.section, self.relation, words)
        elif self.section == "vertices":
            self.networks[-1].add_vertex(words)
        elif self.section == "matrix":
            self.networks[-1].matrices[self.relation] += map(float, words)
        elif self.section in _COLUMNS:
            self.columns[-1][1].extend(map(float, words))

    def _start(self, section: str, rest: str) -> None:
        if section == "description":
            return
        if section == "vertices" and self.section in (*_COLUMNS, *_UNUSED) and not self.is_counted:
            self.is_counted = True
            return
        self.section, self.is_counted = section, False
        if section == "network":
            self.title = rest.strip('"')
        elif section == "vertices":
            size, first_mode = map(int, [*re.split("[%#]", rest)[0].split(), "0"][:2])
            if not 0 <= first_mode <= size or not size:
                raise ValueError("these are not the numbers of its vertices")
            check_size(size)
            self.networks.append(_Network(self.title, size, first_mode % size))
            self.title = ""
        elif section in _COLUMNS:
            self.columns.append((re.sub(r"\.(clu|vec)$", "", rest.strip('"')) or section, []))
        elif section in (*_LINKS, "matrix") and self.networks:
            network, named = self.networks[-1], _RELATION.match(rest)
            self.relation = named[1] or named[2] if named else "0"
            if named and named[3]:
                network.relations[self.relation] = named[3].strip('"')
            if section == "matrix":
                self.relation = self.relation if named else str(len(network.matrices) + 1)
                network.matrices.setdefault(self.relation, [])
        elif section not in _UNUSED:
            raise ValueError("this section is not known" if self.networks else "“*Vertices” must come first")


def read_pajek(path: Path, decisions: Decisions) -> Draft:
    project = _project(path, decisions.notes)
    network, relations = _chosen(project.networks, path.name, decisions)
    size = network.size
    names = [network.labels.get(node, "") for node in range(size)]
    links = np.vstack([network.table(relation, path.name) for relation in relations])
    draft = draft_of_links(links, unique_labels(names, numbered(size), decisions.notes), decisions, False)
    titles = unique_labels([name for name, _ in project.columns], numbered(len(project.columns)), [])
    columns = {title: np.array(values) for title, (_, values) in zip(titles, project.columns, strict=True)}
    if unfit := [title for title, values in columns.items() if values.size != size]:
        decisions.notes.append(
            f"Left out partitions and vectors that are not of {size:,} nodes: {listed(unfit)}."
        )
    first = network.first_mode
    modes = two_modes(first, size - first, decisions.notes) if first else {}
    draft.attributes = modes | {title: values for title, values in columns.items() if values.size == size}
    draft.positions = network.positions()
    return draft


def _project(path: Path, notes: list[str]) -> _Project:
    project = _Project()
    for number, line in enumerate(map(str.strip, read_text(path, notes).split("\n")), 1):
        if line and line[0] not in "%#":
            try:
                project.take(line)
            except UserError:
                raise
            except (ValueError, IndexError) as error:
                cause = str(error)[:200] if isinstance(error, ValueError) else "it is too short"
                raise UserError(
                    f"Line {number:,} of {path.name} (“{excerpt(line)}”) is not Pajek: {cause}."
                ) from None
    if not project.networks:
        raise UserError(f"{path.name} is not a Pajek network: it has no line such as “*Vertices 12”.")
    return project


def _chosen(networks: list[_Network], file: str, decisions: Decisions) -> tuple[_Network, list[str]]:
    """A network and one of its relations, or all of them."""
    parts, offers = [], []
    for place, network in enumerate(networks, 1):
        relations = list(dict.fromkeys([*network.links, *network.matrices])) or ["0"]
        if len(relations) == 1:
            parts.append((str(place), network.name))
            offers.append((network, relations))
            continue
        number, title = (f"{place}:", f"{network.name or place}: ") if len(networks) > 1 else ("", "")
        for own in [*relations, ALL_RELATIONS]:
            parts.append((number + own, title + network.relations.get(own, own)))
            offers.append((network, relations if own == ALL_RELATIONS else [own]))
    return offers[choose_relation(file, parts, decisions)]


FORMATS = [Format("Pajek", (".net", ".paj"), read_pajek, "network", most_bytes=2**27)]
