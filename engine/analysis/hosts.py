"""The hosts of a table, and what a model's zones say about them."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from ..display import level_names
from ..features.scaling import Ramp, Scaling
from ..features.zones import Zones
from ..i18n import t
from ..model import Model
from ..records import Flags, Floats, Ints
from ..studies.ofdi_zoning import host_figures, host_positions
from ..tables.spec import Indicator, Spec
from .splits import ranks

MOST_HOSTS = 300  # listed and ranked: those with the most rows
CLOSE = 0.2  # a host whose two largest memberships differ by less belongs to both zones
SEPARATE = 0.25  # a mean silhouette below this shows no real gaps between groups (Kaufman and Rousseeuw)
_NAMING_ROWS = 5_000


def host_column(spec: Spec, frame: pd.DataFrame, values: Floats) -> str | None:
    """The text column that names the hosts: the one whose rows differ least in their host indicators, if any does."""
    positions = host_positions(spec)
    stride = -(-len(frame) // _NAMING_ROWS)
    frame, places = frame[::stride], pd.DataFrame(values[::stride, positions]).rank()
    left, named = 0.5 * places.var().sum(), None  # a name accounts for at least half of the variance
    for column in frame.select_dtypes(exclude=["number", "bool", "datetime"]):
        codes, names = pd.factorize(frame[column], use_na_sentinel=False)
        if len(names) < len(frame):
            within = ((places - places.groupby(codes).transform("mean")) ** 2).sum().sum() / (len(frame) - len(names))
        else:  # one row a host, if no two rows describe the same one
            within = np.inf if named or places.duplicated().any() or column not in spec.name_columns else 0.9 * left
        if within < 0.99 * left:  # of a name and its code, the first
            left, named = within, str(column)
    return named


def host_of_rows(spec: Spec, frame: pd.DataFrame, values: Floats) -> tuple[Ints, str | None]:
    """A number for each row's host, and the column that names it. With no such column, equal figures make one host."""
    column = host_column(spec, frame, values)
    if column:
        return pd.factorize(frame[column], use_na_sentinel=False)[0], column
    return host_figures(spec, values), None


@dataclass(frozen=True, eq=False)
class Hosts:
    """Each host as its latest row describes it."""

    names: list[str]
    values: Floats  # that row, as (hosts, indicators)
    rows: Ints  # how many the table has of each
    total: int  # hosts in the table, listed or not

    @classmethod
    def of(cls, model: Model, frame: pd.DataFrame) -> Self:
        spec, values = model.spec, model.values(frame)
        host, column = host_of_rows(spec, frame, values)
        counts = np.bincount(host)
        sortable = frame.select_dtypes(["integer", "datetime"]).columns  # a year among the name columns tells the time
        dated = spec.time_column or next((name for name in spec.name_columns if name in sortable), "")
        order = np.lexsort((ranks(frame, dated), host)) if dated else np.argsort(host, kind="stable")
        listed = np.argsort(-counts, kind="stable")[:MOST_HOSTS]
        latest = order[np.cumsum(counts) - 1][listed]
        cells = frame[column].iloc[latest] if column else [None] * len(latest)
        names = [
            t("Host of row {number}", number=row + 1) if pd.isna(cell) else str(cell)
            for cell, row in zip(cells, latest, strict=True)
        ]
        return cls(names, values[latest], counts[listed], len(counts))

    def placed(self, spec: Spec, values: Floats) -> Floats:
        """The firm in `values`, in each host in turn."""
        return np.where([indicator.host for indicator in spec.indicators], self.values, values)


def zone_labels(count: int) -> list[str]:
    return [t("Zone {number}", number=zone + 1) for zone in range(count)]


@dataclass(frozen=True, eq=False)
class Atlas:
    """A model's zones, in words and in numbers."""

    spec: Spec
    scaling: Scaling
    zones: Zones

    @classmethod
    def of(cls, model: Model) -> Self | None:
        match model.predictor.stages:
            case (Scaling() as scaling, Zones() as zones):
                return cls(model.spec, scaling, zones)
        return None

    def memberships(self, values: Floats) -> Floats:
        return self.zones.memberships(self.scaling.apply(np.atleast_2d(values)))

    @property
    def ramps(self) -> tuple[Ramp, ...]:
        """The host inputs: one for a number, and one for each level of a category."""
        return self.scaling.ramps[-self.zones.centres.shape[1] :]

    def indicators(self) -> list[Indicator]:
        return [self.spec.indicators[ramp.source] for ramp in self.ramps]

    def attributes(self) -> list[str]:
        return [
            str(indicator.name) if ramp.level is None else f"{indicator.name} = {level_names(indicator)[ramp.level]}"
            for indicator, ramp in zip(self.indicators(), self.ramps, strict=True)
        ]

    def centres_in_units(self) -> Floats:
        """(zones, host inputs). For a level or a yes/no, the share of the zone that has it."""
        columns = zip(self.zones.centres.T, self.ramps, strict=True)
        return np.array([np.interp(centres, ramp.y, ramp.x) for centres, ramp in columns]).T

    def marks(self, zone: int) -> list[tuple[int, bool]]:
        """Two host inputs on which a zone's centre leads all others (True) or, failing that, trails them."""
        centres = self.zones.centres
        others = np.delete(centres, zone, axis=0)
        lead, lag = centres[zone] - others.max(0), others.min(0) - centres[zone]
        high = [(int(at), True) for at in np.argsort(-lead) if lead[at] > max(0, lead.max() / 4)]
        return (high + [(int(at), False) for at in np.argsort(-lag) if lag[at] > 0])[:2]

    def traits(self, zone: int) -> list[str]:
        names = self.attributes()
        found = [
            t("{name} high", name=names[at]) if leads else t("{name} low", name=names[at])
            for at, leads in self.marks(zone)
        ]
        return found or [t("Between the other zones")]

    def labels(self) -> list[str]:
        return zone_labels(len(self.zones.centres))

    def names(self) -> list[str]:
        return [
            t("{zone}: {traits}", zone=label, traits=" · ".join(self.traits(zone)))
            for zone, label in enumerate(self.labels())
        ]

    def zones_in_words(self, values: Floats, close: float) -> list[str]:
        """Each host's zone by its number, or both of its zones."""
        first, second, both = two_largest(self.memberships(values), close)
        return [
            f"{one + 1} + {other + 1}" if shared else str(one + 1)
            for one, other, shared in zip(first, second, both, strict=True)
        ]

    def silhouette(self, values: Floats) -> float:
        """Near 1 where hosts sit in tight, distant groups, and near 0 where zones only slice a continuum."""
        inputs = self.scaling.apply(values)
        hosts, zone = inputs[:, -len(self.ramps) :], self.zones.memberships(inputs).argmax(1)
        members = zone[:, None] == np.unique(zone)
        if members.shape[1] < 2:
            return 0.0
        totals = np.array([np.linalg.norm(hosts - host, axis=1) for host in hosts]) @ members
        fellows = members @ members.sum(0) - 1
        own = totals[members] / np.maximum(fellows, 1)
        nearest = np.where(members, np.inf, totals / members.sum(0)).min(1)
        return float(np.mean((fellows > 0) * (nearest - own) / np.maximum(own, nearest)))


def two_largest(memberships: Floats, close: float = CLOSE) -> tuple[Ints, Ints, Flags]:
    """Each host's first and second zone, and whether it belongs to both."""
    first, second = np.argsort(-memberships, axis=1, kind="stable")[:, :2].T
    hosts = np.arange(len(memberships))
    return first, second, memberships[hosts, first] - memberships[hosts, second] < close
