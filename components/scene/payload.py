"""A scene as assets/viewer takes it: a small description, and named parts that are arrays or JSON.

Small parts travel with the description, and the browser fetches the others when it needs them. The parts that
every drawing needs go by a hash of their bytes, so what has not changed is not sent again.
"""

import json
from base64 import b64encode
from collections.abc import Callable, Iterator
from dataclasses import asdict
from functools import cache, partial
from hashlib import blake2b
from typing import Any, TypeAlias

import numpy as np

from analysis.core.errors import UserError
from components.scene.colouring import GRADIENT, SCALES, SIZE_STEPS, Colouring, is_scaled
from components.scene.scene import MOST_LEADERS, Scene
from components.scene.space import Space
from components.scene.viewing import Viewing, packed, size_words

Parts: TypeAlias = dict[str, Callable[[], Any]]
BLOCK = 2_500
"""Nodes' names and values go in blocks of this many."""
SIZE_UNIT = 32
FAINT, HIDDEN, HOLLOW = 1, 2, 4
MOST_SENT_ALONG = 400_000
MOST_SENT_OFFLINE = 40_000_000


def live_payload(scene: Scene, address: str) -> dict[str, Any]:
    """`address` serves `part`. A small scene brings all its colourings, so none waits for the server."""
    description, needed = _described(scene)
    inline = _within(iter(needed.items()), MOST_SENT_ALONG, skip=True)
    if scene.count <= BLOCK:
        inline |= _within(((name, make()) for name, make in _optional(scene).items()), MOST_SENT_ALONG)
    return {"scene": description, "inline": inline, "address": address}


def offline_payload(scene: Scene, viewing: Viewing) -> dict[str, Any]:
    """With all that `viewing` needs. Names, colourings and frames follow for as long as they fit."""

    def further() -> Iterator[tuple[str, Any]]:
        yield from ((name, make()) for name, make in (_optional(scene) | _values(scene)).items())
        for number in range(len(scene.film.moments) if scene.film else 0):
            if scene.film and number % scene.film.batch == 0:
                yield f"frames/{number}", _batch(scene, number)
            yield f"frame/{number}/values/own/0", _frame(scene, number).colouring.describe(slice(BLOCK))

    if scene.film and scene.film.curves:  # a live film has no end to send
        scene = _frame(scene, viewing.frame or 0)
    description, needed = _described(scene)
    places = {column.key: place for place, column in enumerate(scene.columns)}
    chosen = [(viewing.colour, viewing.colour_scale), (viewing.size, viewing.size_scale)]
    endings = tuple(f"/{places.get(key or '')}-{one}" for key, scale in chosen for one in ("linear", scale))
    needed |= {name: make() for name, make in _optional(scene).items() if name.endswith((*endings, "other"))}
    inline = {name: _encoded(value) for name, value in needed.items()}
    return {"scene": description, "inline": inline | _within(further(), MOST_SENT_OFFLINE)}


def part(scene: Scene, name: str) -> Any:
    """An array, or a JSON value."""
    words = name.split("/", 2)
    if len(words) == 3 and words[0] == "frame" and words[1].isdecimal():
        return part(_frame(scene, int(words[1])), words[2])
    if len(words) == 2 and words[0] == "frames" and words[1].isdecimal():
        return _batch(scene, int(words[1]))
    parts = _needed(scene) | _optional(scene) | _values(scene)
    if name not in parts:
        raise UserError("The picture has no such part. Reload the page.")
    return parts[name]()


def _frame(scene: Scene, number: int) -> Scene:
    if not scene.film or number >= len(scene.film.moments):
        raise UserError("The picture has no such frame. Reload the page.")
    return scene.film.frame(number)


def _batch(scene: Scene, first: int) -> dict[str, Any]:
    """Frames' descriptions, with the parts that they need and the film's own scene lacks."""
    described = [_described(_frame(scene, first))]
    assert scene.film
    later = range(first + 1, min(first + scene.film.batch, len(scene.film.moments)))
    described += [_described(scene.film.frame(number)) for number in later]
    known = {_hash(make()) for make in _needed(scene).values()}
    parts = {key: value for _, own in described for key, value in own.items() if key not in known}
    return {
        "scenes": [description for description, _ in described],
        "inline": {key: _encoded(value) for key, value in parts.items()},
        "curves": scene.film.curves and scene.film.curves(first),
    }


def _described(scene: Scene) -> tuple[dict[str, Any], dict[str, Any]]:
    """The description, and the needed parts by their hashes."""
    values = {name: make() for name, make in _needed(scene).items()}
    hashes = {name: _hash(value) for name, value in values.items()}
    film = scene.film and vars(scene.film) | {"frame": None, "curves": bool(scene.film.curves)}
    columns = [{"key": one.key, "label": one.label, "scaled": is_scaled(one)} for one in scene.columns]
    rings = [
        vars(one) | {"nodes": one.nodes.tolist(), "diameters": one.diameters.tolist()} for one in scene.rings
    ]
    description = {
        **{name: getattr(scene, name) for name in ("name", "count", "diameter", "growth", "most_names")},
        **{name: getattr(scene, name) for name in ("sized_by", "glass_opacity")},
        "hashes": hashes,
        "block": BLOCK,
        "space": _space(scene.space),
        "other_space": scene.other_space and _space(scene.other_space),
        "columns": columns,
        "meshes": len(scene.meshes),
        "leaders": scene.leaders[:MOST_LEADERS].tolist(),
        "named": [[node, scene.labels[node]] for node in scene.named.tolist()],
        "rings": rings,
        "selected": None if scene.selected is None else packed(scene.selected),
        "path": list(map(int, scene.path)),
        "crosshair": None if scene.crosshair is None else list(map(float, scene.crosshair)),
        "words": scene.words(),
        "film": film,
    }
    return description, {hashes[name]: value for name, value in values.items()}


def _space(space: Space) -> dict[str, Any]:
    return {
        "name": space.name,
        "flat": space.flat,
        "transform": [values.tolist() for values in space.transform],
        "cameras": [{"name": name, **asdict(camera)} for name, camera in space.cameras.items()],
        "guides": [
            vars(one) | {"segments": one.segments.astype(float).round(5).tolist()}
            for one in space.unit_guides
        ],
        "texts": [vars(one) for one in space.unit_texts if one.text],
    }


def _needed(scene: Scene) -> Parts:
    parts: Parts = {
        "points": lambda: scene.space.unit_points,
        "codes/own": lambda: scene.colouring.codes,
        "colours/own": lambda: _colours(scene.colouring),
        "scales": lambda: {"gradient": GRADIENT, "sizes": _size_codes(SIZE_STEPS).tolist()},
    }
    if scene.count <= BLOCK:
        parts["names/0"] = lambda: list(scene.labels)
    if (sizes := scene.sizes) is not None:
        parts["sizes"] = lambda: _size_codes(sizes)
    if (headings := scene.headings) is not None:
        parts["headings"] = lambda: np.pad(headings, ((0, 0), (0, 3 - headings.shape[1]))).astype(np.float32)
    masks = {FAINT: scene.faint, HIDDEN: scene.hidden, HOLLOW: scene.hollow}
    if flags := [np.uint8(flag) * mask for flag, mask in masks.items() if mask is not None]:
        parts["flags"] = lambda: sum(flags)
    if scene.edges:
        drawn = cache(partial(scene.edges.drawn, scene.space.unit_points))
        parts["edges"] = lambda: drawn().ends.astype(np.min_scalar_type(scene.count))
        parts["opacities"] = lambda: np.rint(255 * drawn().opacity).astype(np.uint8)
        parts["arrows"] = lambda: np.flatnonzero(drawn().has_arrow).astype(np.uint32)
    for place, mesh in enumerate(scene.meshes):
        parts[f"mesh/{place}/vertices"] = partial(scene.space.unit, mesh.vertices)
        parts[f"mesh/{place}/triangles"] = partial(mesh.triangles.astype, np.uint32)
        parts[f"mesh/{place}/normals"] = partial(mesh.normals.astype, np.float32)
        if mesh.nodes is not None:
            parts[f"mesh/{place}/nodes"] = partial(mesh.nodes.astype, np.int32)
    return parts


def _optional(scene: Scene) -> Parts:
    """In the order in which they are worth sending."""
    colouring, parts = cache(scene.colouring_by), Parts()
    if other := scene.other_space:
        parts["other"] = lambda: other.unit_points
    for block in range(_blocks(scene) if scene.count > BLOCK else 0):
        parts[f"names/{block}"] = partial(lambda nodes: list(scene.labels[nodes]), _block(block))
    for scale in SCALES:
        for place, column in enumerate(scene.columns):
            if scale == "linear" or is_scaled(column):
                made = partial(colouring, column.key, scale)
                parts[f"codes/{place}-{scale}"] = partial(lambda made: made().codes, made)
                parts[f"colours/{place}-{scale}"] = partial(lambda made: _colours(made()), made)
    return parts


def _values(scene: Scene) -> Parts:
    colouring = cache(scene.colouring_by)
    keys = {"own": None} | {str(place): column.key for place, column in enumerate(scene.columns)}
    return {
        f"values/{place}/{block}": partial(
            lambda key, nodes: colouring(key).describe(nodes), key, _block(block)
        )
        for place, key in keys.items()
        for block in range(_blocks(scene))
    }


def _blocks(scene: Scene) -> int:
    return -(-scene.count // BLOCK)


def _block(number: int) -> slice:
    return slice(number * BLOCK, (number + 1) * BLOCK)


def _colours(colouring: Colouring) -> dict[str, Any]:
    return {
        "title": colouring.title,
        "palette": None if colouring.palette is GRADIENT else colouring.palette,
        "legend": list(colouring.legend.items()),
        "more": colouring.more,
        "ticks": colouring.ticks,
        "sized_by": size_words(colouring) if colouring.ticks else "",
    }


def _size_codes(sizes: Any) -> Any:
    return np.rint(SIZE_UNIT * sizes).clip(1, 255).astype(np.uint8)


def _bytes(value: Any) -> bytes:
    return value.tobytes() if isinstance(value, np.ndarray) else json.dumps(value).encode()


def _hash(value: Any) -> str:
    """It starts with the kind of array, as equal bytes may mean other numbers."""
    return f"{getattr(value, 'dtype', 'json')}-{blake2b(_bytes(value), digest_size=10).hexdigest()}"


def _encoded(value: Any) -> dict[str, Any]:
    if isinstance(value, np.ndarray):
        return {"type": value.dtype.name, "base64": b64encode(value.tobytes()).decode()}
    return {"json": value}


def _within(parts: Iterator[tuple[str, Any]], most_bytes: int, skip: bool = False) -> dict[str, Any]:
    """The parts until one doesn't fit or, with `skip`, all that do."""
    kept: dict[str, Any] = {}
    for name, value in parts:
        size = 0 if name in kept else value.nbytes if isinstance(value, np.ndarray) else len(_bytes(value))
        if size <= most_bytes:
            kept[name], most_bytes = _encoded(value), most_bytes - size
        elif not skip:
            break
    return kept
