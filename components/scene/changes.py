"""A derived network beside its original, in the same places and with matched colours."""

from dataclasses import replace

import numpy as np

from analysis.communities.agreement import kept_together
from analysis.core.network import Network
from analysis.derivation.changes import Changes
from components.scene.networks import community_colouring, level_scene, own_space
from components.scene.palette import group_palette
from components.scene.scene import Edges, Rings, Scene

MOST_RINGED = 40
MOST_NAMES = 10


def original_scene(name: str, original: Network, changes: Changes) -> Scene:
    """A community that has a successor takes its colour. The others get colours that are not in use."""
    space, edges = own_space(original, changes.before.positions), Edges(original.adjacency, original.directed)
    scene = level_scene(name, changes.before, space, edges=edges, columns=(), most_names=MOST_NAMES)
    was, now = changes.before.communities.community[changes.in_original], changes.after.communities.community
    stayed, present = kept_together(was, now), community_colouring(changes.after).palette
    successors = {0: 0} | dict(zip(was[stayed].tolist(), now[stayed].tolist(), strict=True))
    count = changes.before.communities.count
    spare = [colour for colour in dict.fromkeys(group_palette(30)[1:]) if colour not in present] or present[
        1:
    ]
    palette = [present[successors[n]] if n in successors else spare[n % len(spare)] for n in range(count + 1)]
    scene = replace(scene, colouring=replace(scene.colouring, palette=palette))
    removed = np.setdiff1d(np.arange(scene.count), changes.in_original)
    if removed.size > MOST_RINGED:
        return replace(
            scene, faint=np.isin(np.arange(scene.count), removed), caption="Removed nodes are pale."
        )
    rings = [Rings(removed, np.full(removed.size, scene.diameter + 10))]
    words = "Removed nodes are ringed." if removed.size else ""
    return replace(scene, rings=rings, named=np.append(removed, scene.named), caption=words)


def derived_scene(name: str, derived: Network, original: Network, changes: Changes) -> Scene:
    """The nodes stand where they do in the original."""
    whole = own_space(original, changes.before.positions)
    space = replace(whole, points=whole.points[changes.in_original], holds=whole.points, is_fixed=True)
    edges = Edges(derived.adjacency, derived.directed)
    scene = level_scene(name, changes.after, space, edges=edges, columns=(), most_names=MOST_NAMES)
    if not changes.moved.any():
        return scene
    return replace(scene, hollow=changes.moved, caption="Hollow nodes have changed community.")
