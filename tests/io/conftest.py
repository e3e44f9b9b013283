import pytest

from analysis.io import ReadOptions, read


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
    """The Reading of a file with this content."""
    return lambda content, name="network.csv", **options: read(saved(content, name), ReadOptions(**options))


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
