"""What a column's name says of its role."""

import re
from collections.abc import Sequence
from functools import lru_cache

from analysis.io.files import MOST_COLUMNS
from analysis.io.tables.cells import is_number, loosely

Row = Sequence[str]

_END_PAIRS = (
    "source target, from to, src dst, src dest, src tgt, src trg, source destination, origin destination, "
    "origin dest, sender receiver, sender recipient, pre post, presynaptic postsynaptic, follower followed, "
    "follower followee, follower leader, ego alter, parent child, citing cited, start end, source sink, "
    "quelle ziel, von nach, origen destino, source cible"
)
END_NAMES = [tuple(pair.split()) for pair in _END_PAIRS.split(",")]
WEIGHT_NAMES = ("weight", "weights", "edgeweight", "w", "value", "strength", "count")
ID_NAMES = ("id", "nodeid", "node", "nodes", "vertex", "index")
LABEL_NAMES = ("label", "labels", "name", "names", "nodename", "region", "roi", "channel", "neuron")
GROUP_NAMES = ("group", "community", "cluster", "partition", "module", "class", "side", "hemisphere")
FILE_COLUMN = re.compile(r"files?|filenames?|filepath|path")
SUBJECT_COLUMN = re.compile(r"(subjects?|subj|sub|participants?|patients?)(id|code|name|no|number)?")
TOTAL_NAMES = ("total", "totals", "grandtotal", "sum")
HEADINGS = {*WEIGHT_NAMES, *ID_NAMES, *LABEL_NAMES, *GROUP_NAMES} - {"w"}
_END_PREFIX = re.compile(r"^(body|node|root|neuron)?id(?=pre$|post$|from$|to$|source$|target$)")
_END_SUFFIX = re.compile(r"(?<=.)(node|vertex|neuron|(pt)?root)?(id|name|label)?$")
_AFFIX = "(?:pos|position|coord|mni|mm)?"


def without_unit(name: str) -> str:
    return re.sub(r"\s*[(\[].*[)\]]$", "", name)


@lru_cache(MOST_COLUMNS)
def plain(name: str) -> str:
    """A column name without case, spaces, punctuation or a unit in brackets."""
    return re.sub(r"[\W_]", "", without_unit(loosely(name)))


def words(name: str) -> list[str]:
    """Without a unit in brackets.

    >>> words("synCount (mean)"), words("ROI Label"), words("node1_id")
    (['syn', 'count'], ['roi', 'label'], ['node', '1', 'id'])
    """
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", without_unit(name))
    return re.findall(r"[^\W\d_]+|\d+", spaced.casefold())


@lru_cache(MOST_COLUMNS)
def end_name(name: str) -> str:
    """The name without the words that any id has.

    >>> end_name("pre_root_id"), end_name("bodyId_post"), end_name("FromNodeId")
    ('pre', 'post', 'from')
    """
    return _END_SUFFIX.sub("", _END_PREFIX.sub("", plain(name)))


def end_columns(names: Row) -> tuple[int, int] | None:
    """The source and target columns, where their names say so."""
    keys = list(map(end_name, names))
    for source, target in END_NAMES:
        if source in keys and target in keys:
            return keys.index(source), keys.index(target)
    return None


def paired_columns(names: Row) -> tuple[int, int] | None:
    """The first two columns, if they are named as a pair, such as Gene1 and Gene2, and no third goes on."""
    keys = [plain(name) for name in names[:4]]
    keys, start = (keys[1:], 1) if keys[0] in ("", "id") else (keys, 0)
    pair = re.fullmatch(r"(\D{2,})(?:1 \1[2]|a \1b)|u v|i j", " ".join(keys[:2]))
    goes_on = pair and pair[1] and keys[2:3] in ([f"{pair[1]}3"], [f"{pair[1]}c"])
    return (start, start + 1) if pair and not goes_on else None


def axis_columns(names: Row) -> list[int]:
    """The x, y and perhaps z columns, or none. R, A and S are x, y and z in a brain."""
    keys = [re.sub(f"^{_AFFIX}([xyz]){_AFFIX}$", r"\1", plain(name)) for name in names]
    axes = "xyz" if {"x", "y"} <= set(keys) else "ras" if set("ras") <= set(keys) else ""
    return [keys.index(axis) for axis in axes if axis in keys]


def degree_columns(names: Row) -> list[int]:
    """The longitude and latitude columns, or none."""
    keys = [re.sub("^(location|decimal|gps)|(deg|degrees|dd)$", "", plain(name)) for name in names]
    for pair in (("lon", "lat"), ("lng", "lat"), ("long", "lat"), ("longitude", "latitude")):
        if set(pair) <= set(keys):
            return [keys.index(name) for name in pair]
    return []


def is_known_header(row: Row) -> bool:
    filled = [cell for cell in row if cell]
    if any(map(is_number, filled)):
        return False
    known = sum(plain(cell) in HEADINGS for cell in filled)
    has_roles = end_columns(row) or axis_columns(row) or degree_columns(row)
    return bool(has_roles) or (known > 0 and 2 * known >= len(filled))


def counts_up(cells: Row) -> bool:
    """Whether these are the names that programs make up: 0, 1, 2 or V1, V2, V3."""
    digits = [re.sub(r"^(V|X|Var|Column ?)", "", cell) for cell in cells]
    return any(digits == [str(start + step) for step in range(len(cells))] for start in (0, 1))
