"""A user's partition against null networks, each divided in the way that the network was."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from analysis.communities.methods import CommunityParameters
from analysis.core.errors import UserError
from analysis.core.network import Network
from analysis.core.parallel import parallel_map
from analysis.core.progress import offer, report
from analysis.generators.distance_null import too_large
from analysis.spark.fitted import FittedSide, recognise_column, recognise_selection, refitted_nulls
from analysis.spark.indices import SLOW_FROM_NODES, Indices, indices_of_walk, walk_on
from analysis.spark.null_choice import choose_nulls
from analysis.spark.nulls import (
    NULL_MODELS,
    NullComparison,
    NullParameters,
    affordable_nulls,
    no_nulls,
    null_indices,
)
from analysis.spark.profiles import NO_COMMUNITY, Divided, Sides, SparkParameters, divide, groups_of, naming

TOO_SLOW = "Null networks of this size are slow, so none were made. To get some, ask for a number of them."
NO_NULLS = "The null networks have not been computed."
DRAWN_BY_EYE = (
    "The selection is taken as fixed in advance. If it was drawn on a layout or among the eigenvectors, it "
    "follows the links, and p is too small. A selection of whole communities is found again in each null."
)


@dataclass(frozen=True, eq=False)
class NullPlan:
    """`whole` is divided but not thinned. With no `models`, nothing is tested, and `notes` say why."""

    whole: Divided
    models: tuple[str, ...]
    notes: tuple[str, ...] = ()
    fitted: FittedSide | None = None

    @property
    def affordable(self) -> int:
        size = self.whole.network.node_count, self.whole.network.edge_count
        counts = (affordable_nulls(*size, model, refitted=bool(self.fitted)) for model in self.models)
        return min(counts, default=0)

    def compare(
        self,
        model: str,
        parameters: SparkParameters,
        count: int,
        densities: Sequence[float | None],
        known: Indices | None = None,
    ) -> list[NullComparison]:
        """One comparison for each density, where None is the whole network.

        With one density, `known` can give the network's own indices there.
        """
        whole, ensemble = self.whole, parameters.for_nulls(count) if count else None
        if self.fitted and ensemble:
            observed = [
                known or whole.at_density(one, parameters.seed).indices(parameters) for one in densities
            ]
            rows, notes = refitted_nulls(whole.network, self.fitted, ensemble, model, densities)
            return [NullComparison(one, own, model, notes) for one, own in zip(observed, rows, strict=True)]
        at = partial(_with_fixed_sides, whole, parameters, ensemble, model, known)
        if len(densities) == 1:  # then the nulls themselves are spread over the workers
            return [at(densities[0])]
        return parallel_map(at, densities, f"{NULL_MODELS[model]} at each threshold")


def _with_fixed_sides(
    whole: Divided,
    parameters: SparkParameters,
    ensemble: NullParameters | None,
    model: str,
    known: Indices | None,
    density: float | None,
) -> NullComparison:
    thin = whole.at_density(density, parameters.seed)
    observed = known or thin.indices(parameters)
    nulls = null_indices(thin.network, ensemble, thin.in_a, model) if ensemble else no_nulls()
    return NullComparison(observed, nulls, model)


def plan_nulls(
    network: Network,
    sides: Sides,
    parameters: SparkParameters,
    models: Sequence[str],
    count: int | None,
) -> NullPlan:
    """`models` are as in `choose_nulls`. With no `count`, a large network gets no nulls."""
    whole = divide(network, sides, replace(parameters, density=None))
    if count == 0:
        return NullPlan(whole, ())
    if count is None and not affordable_nulls(whole.network.node_count, whole.network.edge_count):
        return NullPlan(whole, (), (TOO_SLOW,))
    chosen, notes = choose_nulls(whole.network, whole.in_a, models)
    if not chosen:
        return NullPlan(whole, (), notes)
    if "distance" in chosen and (why := too_large(whole.network)):
        if count:  # now, and not after the indices, which take long at this size
            raise UserError(why)
        return NullPlan(whole, (), (f"Not tested. {why}",))
    plan = _with_fitted_side(NullPlan(whole, chosen, notes), sides)
    if count is None and plan.models and not plan.affordable:
        return NullPlan(whole, (), (TOO_SLOW,))
    return plan


def _with_fitted_side(plan: NullPlan, sides: Sides) -> NullPlan:
    """Communities also come back as a selection on Explore, or as a column of an exported network."""
    network, in_a, settings = plan.whole.network, plan.whole.in_a, sides.communities or CommunityParameters()
    if in_a is None:
        return plan
    if sides.kind == "community":
        number = 0 if sides.side_a == NO_COMMUNITY else int(sides.side_a or 1)
        fitted = FittedSide.of(network, settings, [number])
    elif sides.kind == "selection":
        selected = groups_of(network, sides)[0] == "selected"
        if not (found := recognise_selection(network, selected, settings)):
            return replace(plan, notes=(*plan.notes, DRAWN_BY_EYE))
        fitted = replace(found, outside=not np.array_equal(selected, in_a))
    elif sides.kind == "attribute" and _is_exported_community(network, sides.attribute):
        column = network.attributes[sides.attribute]
        if not (found := recognise_column(network, column, in_a, settings)):
            why = (
                f"Not tested. “{sides.attribute}” was fitted to a network, by settings that are not known, "
                "so it can't be fitted to the nulls. Choose a community as the partition, with its settings."
            )
            return NullPlan(plan.whole, (), (why,))
        fitted = found
    else:
        return plan
    return replace(plan, fitted=fitted, notes=(*plan.notes, fitted.description))


def _is_exported_community(network: Network, name: str) -> bool:
    """Our exports put influence and distance beside it. A user's own "community" is known in advance."""
    columns = network.attributes
    if columns[name].dtype == object:
        return False
    if re.fullmatch(r"eigenscope_community(_\d+)?", name):  # as it is named beside the user's own
        return True
    return (
        name == "community"
        and {"influence", "distance"} <= set(columns)
        and "eigenscope_community" not in columns
    )


@dataclass(frozen=True, eq=False)
class Profile:
    """One network's indices, with a comparison for each null model that was run."""

    observed: Indices
    nulls: Mapping[str, NullComparison]
    notes: tuple[str, ...]
    fitted: FittedSide | None = None


def profile_networks(
    networks: Sequence[Network],
    sides: Sides,
    parameters: SparkParameters,
    models: Sequence[str],
    count: int | None,
) -> list[Profile]:
    """`count` null networks for each model, or with None as many as take a few seconds a network.

    Its early results lack the nulls and, at first for a large network, the spectral gap.
    """
    plans = []
    for network in networks:
        with naming(network):
            report("Computing the indices")
            plans.append(plan_nulls(network, sides, parameters, models, count))
    if count is None:
        count = min((plan.affordable for plan in plans if plan.models), default=0)
    owns = [_OwnValues(network, plan, parameters) for network, plan in zip(networks, plans, strict=True)]
    if any(network.node_count >= SLOW_FROM_NODES for network in networks):
        offer(profile_networks, [own.profile(gap=False) for own in owns])
    if any(plan.models for plan in plans):
        offer(profile_networks, [own.profile() for own in owns])
    return [own.profile(count=count) for own in owns]


class _OwnValues:
    """One network's walk, so that each profile of it builds on the last."""

    def __init__(self, network: Network, plan: NullPlan, parameters: SparkParameters) -> None:
        self.network, self.plan, self.parameters = network, plan, parameters
        with naming(network):
            self.divided = plan.whole.at_density(parameters.density, parameters.seed)
            self.walk = walk_on(self.divided.network, parameters)

    def profile(self, *, gap: bool = True, count: int | None = None) -> Profile:
        """With no `count`, the nulls are left for later."""
        plan, divided, parameters, nulls = self.plan, self.divided, self.parameters, {}
        with naming(self.network):
            observed = indices_of_walk(self.walk, divided.network.labels, divided.in_a, gap=gap)
            if count is not None:
                for model in plan.models:
                    [nulls[model]] = plan.compare(model, parameters, count, [parameters.density], observed)
        own = [f"{NULL_MODELS[model]}: {note}" for model in nulls for note in nulls[model].notes]
        later = [NO_NULLS] if plan.models and not nulls else []
        return Profile(
            observed, nulls, (*plan.notes, *divided.notes, *observed.notes, *own, *later), plan.fitted
        )
