import pytest

from analysis.io import ReadOptions, read
from analysis.io.options import Decisions
from analysis.io.reading import open_network
from analysis.io.registry import OpenFile


@pytest.fixture
def saved(tmp_path):
    """Write a file. In text, " / " is a line break."""

    def save(content, name="network.csv"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.replace(" / ", "\n").encode())
        return path

    return save


@pytest.fixture
def opened(saved):
    """The network in a file with this content."""
    return lambda content, name="network.csv", **options: read(saved(content, name), ReadOptions(**options))


@pytest.fixture
def decisions(saved):
    """What the dialog shows of a file with this content."""

    def decide(content, name="network.csv", **options):
        open_network([file := OpenFile(saved(content, name), Decisions(ReadOptions(**options)))])
        return file.decisions

    return decide


@pytest.fixture(scope="session")
def links():
    """A network as text: "a>b:2" is a directed edge of weight 2, and "a-b" an undirected one of weight 1."""

    def describe(network):
        words = []
        for source, target, weight in zip(*network.edges(), strict=True):
            ends = [network.labels[source], network.labels[target]]
            pair = ">".join(ends) if network.directed else "-".join(sorted(ends))
            words.append(pair if weight == 1 else f"{pair}:{weight:g}")
        return " ".join(sorted(words))

    return describe
