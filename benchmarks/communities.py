"""How well the default communities match known groups, and Leiden's modularity, on real networks."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd

import analysis
from analysis.communities.backbone import backbone
from analysis.communities.leiden import leiden_groups
from analysis.core.network import Network
from benchmarks.measuring import real_data

LABELLED = (
    "karate dolphins football eurosis school cora cora-databases cora-networking news-3 news-5 news-dense"
)
FUNCTIONAL = ("funcMatrix_ctx_schaefer_100", "funcMatrix_ctx_schaefer_400", "one_person_schaefer_100")


def labelled_networks(data: Path) -> Iterator[tuple[str, Network, Any]]:
    """Each with its published groups. A parcel's group is its Yeo network, which is part of its name."""
    for name in LABELLED.split():
        network = analysis.read_network([data / f"labelled/{name}-{part}.csv" for part in ("edges", "nodes")])
        yield f"labelled/{name}", network, network.attributes["truth"]
    for name in FUNCTIONAL:
        network = analysis.read_network(data / f"fmri/{name}.csv", negative="drop")
        parcels = (data / f"fmri/funcLabels_ctx_schaefer_{network.node_count}.csv").read_text().split(",")
        yield f"fmri/{name}", network, [parcel.split("_")[2] for parcel in parcels]


def measured_networks(data: Path) -> Iterator[tuple[str, Network]]:
    read = analysis.read_network
    yield "Power grid", read(data / "networks/PowerGrid.gml")
    yield "Worm", read(data / "celegans/herm_full_edgelist.csv", meaning="drives")
    yield "AAL90", read(data / "brain/Edge_AAL90_Weighted.edge", negative="drop")
    yield "Coactivation", read(data / "brain/Coactivation_matrix.mat")
    yield "KKI2009 scan", read(min((data / "brain/kki2009").glob("*.ssv")), direction="undirected")
    yield "Twitch", read(data / "networks/twitch-edges.csv", direction="undirected")
    yield "EEG alpha", analysis.eeg_connectivity(data / "eeg/S003R01.edf")["alpha"]


def agreement_table(data: Path) -> pd.DataFrame:
    """The adjusted mutual information with the known groups."""
    rows = {}
    for name, network, known in labelled_networks(data):
        partitions = {
            "Default": analysis.find_communities(network).community,
            "Leiden on the backbone": leiden_groups(backbone(network)) + 1,
            "Leiden": analysis.find_communities(network, "leiden").community,
            "Algorithm 1": analysis.cdi(network).community,
        }
        scores = {
            key: analysis.compare_with_categories(found, known).ami for key, found in partitions.items()
        }
        rows[name] = {"Nodes": network.node_count, **scores}
    return pd.DataFrame.from_dict(rows, orient="index")


def modularity_table(data: Path) -> pd.DataFrame:
    """On all of each network's edges, and not only its backbone."""
    rows = {}
    for name, network in measured_networks(data):
        ours, leiden = (analysis.find_communities(network, method) for method in ("auto", "leiden"))
        own, rival = (analysis.modularity(network, found.community) for found in (ours, leiden))
        rows[name] = {"Communities": ours.count, "Default": own, "Leiden": rival, "Ratio": own / rival}
    return pd.DataFrame.from_dict(rows, orient="index")


def main() -> None:
    if data := real_data():
        scores = agreement_table(data)
        print(scores.round(3).to_string(), scores.drop(columns="Nodes").mean().round(3).to_string(), sep="\n")
        print(modularity_table(data).round(3).to_string())


if __name__ == "__main__":
    main()
