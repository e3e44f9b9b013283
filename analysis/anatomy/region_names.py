"""What the names of an atlas's regions say."""

import re
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from analysis.anatomy.hemispheres import SIDE_WORDS
from analysis.core.network import Network
from analysis.core.node_table import Column

YEO = "yeo_network"
_SCHAEFER = re.compile(r"(?:7|17)Networks_[LR]H_([A-Za-z]+)_")
_FILLERS = {*SIDE_WORDS, "ctx", "roi", "and"}


def node_names(network: Network) -> Iterator[Sequence[str]]:
    """The labels, and then each column of text, as a node file may hold the names in any."""
    yield network.labels
    yield from (values.tolist() for values in network.attributes.values() if values.dtype == object)


def bare_name(name: str) -> str:
    """Without its side, case and punctuation, so that ctx-lh-insula is L_Insula."""
    return "".join(word for word in re.findall(r"[^\W_]+", name.casefold()) if word not in _FILLERS)


def short_names(names: Sequence[str]) -> Sequence[str]:
    """Without the start that all of Schaefer's names share, for where there is little room."""
    if not any(map(_SCHAEFER.match, [*names[:2], *names[-2:]])):  # a million other names are not searched
        return names
    return [name.partition("_")[2] if _SCHAEFER.match(name) else name for name in names]


def yeo_networks(names: Sequence[str]) -> list[str]:
    """The Vis of 7Networks_LH_Vis_1. A name that is not a Schaefer parcel gives ""."""
    return [found[1] if (found := _SCHAEFER.match(name)) else "" for name in names]


def yeo_columns(candidates: Iterable[Sequence[str]]) -> list[Column]:
    """One column from the first of these lists of names that has Schaefer's, or none."""
    for names in candidates:
        if any(map(_SCHAEFER.match, names)):
            about = "The network of Yeo et al. (2011) in the name of its Schaefer parcel."
            values = np.array(yeo_networks(names), dtype=object)
            return [Column(YEO, "Yeo network", "category", values, about)]
    return []
