"""From a sample's host columns to zones: the map suggests how many, and c-means draws them."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from pydantic import Field

from ..features.scaling import Method, Ramp, Scaling
from ..features.som import first_partition, train_maps, typical_map
from ..features.zones import FUZZIFIERS, Zones, try_fuzzifiers
from ..i18n import Text, msg
from ..progress import SILENT, Progress
from ..records import Floats, Ints, Record
from ..tables.spec import Spec
from .study import Sample

FEWEST_HOSTS = 12
MOST_ZONES = 8
_MOST_HOSTS = 3_000  # a sample of this many places the centres well enough


class ZoneSettings(Record):
    map_size: int = Field(10, ge=4, le=20)
    # None leaves these two to the data.
    count: int | None = Field(None, ge=2, le=MOST_ZONES)
    fuzzifier: float | None = Field(None, ge=1.05, le=4)


@dataclass(frozen=True, eq=False)
class Zoning:
    scaling: Scaling  # the firm's inputs, then the host's
    zones: Zones | None = None  # with none, the host's inputs go to the network as they are
    record: dict[str, Floats] = field(default_factory=dict)
    notes: tuple[Text, ...] = ()


def host_positions(spec: Spec) -> list[int]:
    return [position for position, indicator in enumerate(spec.indicators) if indicator.host]


def host_figures(spec: Spec, values: Floats) -> Ints:
    """A number for each row, shared by the rows whose host indicators are all equal."""
    return pd.factorize(pd.util.hash_pandas_object(pd.DataFrame(values[:, host_positions(spec)]), index=False))[0]


def scaled_hosts(sample: Sample, method: Method) -> tuple[Scaling, Floats]:
    """The scaling, and each distinct host's inputs. A host counts once, however many deals it has."""
    positions = host_positions(sample.spec)
    others = [position for position in range(len(sample.spec.indicators)) if position not in positions]
    firm = _ramps(sample.spec, others, sample.values, method)
    if not positions:
        return Scaling(ramps=firm, levels_off=method == "robust"), np.empty((0, 0))
    hosts = sample.values[np.unique(host_figures(sample.spec, sample.values), return_index=True)[1]]
    scaling = Scaling(ramps=firm + _ramps(sample.spec, positions, hosts, method), levels_off=method == "robust")
    return scaling, scaling.apply(hosts[sample.rng.permutation(len(hosts))[:_MOST_HOSTS]])[:, len(firm) :]


def _ramps(spec: Spec, positions: list[int], values: Floats, method: Method) -> tuple[Ramp, ...]:
    fitted = Scaling.fit([spec.indicators[position] for position in positions], values[:, positions], method)
    return tuple(ramp.but(source=positions[ramp.source]) for ramp in fitted.ramps)


def find_zones(sample: Sample, settings: ZoneSettings, method: Method, progress: Progress = SILENT) -> Zoning:
    scaling, hosts = scaled_hosts(sample, method)
    if not host_positions(sample.spec):
        return Zoning(scaling, notes=(msg("No indicator is marked as describing the host, so there are no zones."),))
    direct = msg("The host indicators enter the network directly.")
    if len(hosts) < FEWEST_HOSTS:
        few = msg(
            "Zones need at least {needed} distinct hosts; this table has {count}.",
            needed=FEWEST_HOSTS,
            count=len(hosts),
        )
        return Zoning(scaling, notes=(few, direct))
    maps = train_maps(hosts, settings.map_size, sample.rng, progress)
    found = typical_map(maps)
    record: dict[str, Floats] = {
        "relief": found.relief,
        "basins": found.basins.astype(float),
        "cells": found.cells,
        "hits": np.bincount(found.winners, minlength=len(found.cells)).astype(float),
        "basin_counts": np.array([run.count for run in maps], float),
    }
    wanted = settings.count or min(found.count, MOST_ZONES)
    if wanted == 1:
        return Zoning(
            scaling, None, record, (msg("The map shows one basin: the hosts form no separate zones."), direct)
        )
    for count in range(wanted, 1, -1):
        tried = try_fuzzifiers(
            hosts, first_partition(found, count), (settings.fuzzifier,) if settings.fuzzifier else FUZZIFIERS
        )
        last = tried[-1]
        record["fuzzifiers"] = np.array([[one.fuzzifier, one.coefficient, one.gap, one.distinct] for one in tried])
        if last.distinct:
            fewer = msg(
                "{wanted} zones would not stay distinct, so there are {count}.", wanted=wanted, count=len(last.centres)
            )
            zones = Zones(centres=last.centres, fuzzifier=last.fuzzifier, centred=method == "robust")
            return Zoning(scaling, zones, record, (fewer,) if len(last.centres) < wanted else ())
    collapsed = msg("With a fuzzifier of {value} the zones collapse into one.", value=f"{last.fuzzifier:g}")
    return Zoning(scaling, None, record, (collapsed, direct))
