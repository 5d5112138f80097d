"""Whether the host matters at all, and if so, how the hosts rank for one firm."""

from dataclasses import dataclass, replace

import numpy as np
from threadpoolctl import threadpool_limits

from ..cache import Cached
from ..errors import InputError
from ..i18n import listing, msg, t
from ..model import Model
from ..progress import SILENT, Progress
from ..records import Floats, Ints, Record
from ..studies.ofdi import OfdiSettings, fit
from ..studies.ofdi_zoning import host_positions
from ..studies.study import Sample
from ..tables.dataset import Dataset
from ..training import Lessons, prepare
from .baselines import baseline_scores
from .hosts import Hosts, host_of_rows
from .splits import held_out_splits
from .validation import FEW_ROWS

WORTHWHILE = 0.05  # the least share of the error that the host indicators must remove
_CLEAR = 1.645  # standard errors: one host is ahead of another with 95% confidence
_NAMED = 3


class HostEvidence(Record):
    """The same recipe with and without the host indicators, on held-out rows. Errors are root mean squares."""

    rows: int
    with_hosts: float
    without: float
    gain_low: float  # the 95% interval of `gain`
    gain_high: float
    boosting_gain: float  # a second opinion, from trees that see the host indicators themselves
    scatter: float  # the standard deviation of what is peculiar to each host, which the model misses

    @property
    def gain(self) -> float:
        """The share of the error that the host indicators remove."""
        return 1 - self.with_hosts / self.without

    @property
    def helps(self) -> bool:
        return self.rows >= FEW_ROWS and self.gain_low > 0 and self.gain >= WORTHWHILE

    def verdict(self) -> str:
        if self.rows < FEW_ROWS:
            return t("{rows} held-out rows are too few to show whether the host matters.", rows=self.rows)
        shares = {"gain": self.gain, "low": self.gain_low, "high": self.gain_high}
        words = {name: _per_cent(share) for name, share in shares.items()} | {"rows": f"{self.rows:,}"}
        if self.helps:
            return t(
                "The host matters: on {rows} held-out rows its indicators cut the error by {gain} (95% interval {low} to {high}).",
                **words,
            )
        if self.gain >= WORTHWHILE:
            return t(
                "It is not clear that the host matters: on {rows} held-out rows its indicators cut the error by {gain} (95% interval {low} to {high}).",
                **words,
            )
        return t(
            "The host indicators add almost nothing to this model: on {rows} held-out rows they cut the error by {gain} (95% interval {low} to {high}).",
            **words,
        )

    def second_opinion(self) -> str:
        return t(
            "For gradient boosting, which needs no zones, the figure is {gain}.", gain=_per_cent(self.boosting_gain)
        )


def _per_cent(share: float) -> str:
    return f"{share:.1%}".replace("-", "−")


@Cached
def host_evidence(dataset: Dataset, settings: OfdiSettings, progress: Progress = SILENT) -> HostEvidence:
    import sklearn.ensemble  # noqa: F401  (the thread limit reaches only libraries that are loaded)

    lessons = Lessons(prepare("ofdi", dataset, settings))
    if not host_positions(lessons.spec):
        raise InputError("No indicator is marked as describing the host, so there are no zones.")
    splits, _ = held_out_splits(lessons.spec, lessons.frame, lessons.actual)
    rounds = []
    with threadpool_limits(1):
        for number, (taught, held_out) in enumerate(splits):
            share = progress.part(
                number / len(splits), (number + 1) / len(splits), msg("Training with and without the host"), draws=False
            )
            sample = lessons.sample(settings.seed, taught)
            scores = _with_and_without(sample, lessons.values[held_out], settings, share)
            rounds.append(sample.link.learned(scores) - sample.link.learned(lessons.actual[held_out]))
    misses, held_out = np.hstack(rounds), np.concatenate([rows for _, rows in splits])
    filled = lessons.sample(settings.seed).values
    return weigh(misses, host_of_rows(lessons.spec, lessons.frame, filled)[0][held_out])


def _with_and_without(sample: Sample, held_out: Floats, settings: OfdiSettings, progress: Progress) -> Floats:
    """Held-out scores of the recipe with the host and without, then of gradient boosting with and without."""
    held_out = np.where(np.isnan(held_out), sample.fills, held_out)
    ours = fit(sample, settings, progress.part(0, 0.6)).predictor.predict(held_out)
    baselines = baseline_scores(sample, held_out)
    firm = [position for position, indicator in enumerate(sample.spec.indicators) if not indicator.host]
    if not firm:
        return np.array([ours, baselines["constant"], baselines["boosting"], baselines["constant"]])
    spec = sample.spec.but(indicators=tuple(sample.spec.indicators[position] for position in firm))
    blind = replace(sample, spec=spec, values=sample.values[:, firm], fills=sample.fills[firm])
    without = fit(blind, settings, progress.part(0.6, 1)).predictor.predict(held_out[:, firm])
    return np.array([ours, without, baselines["boosting"], baseline_scores(blind, held_out[:, firm])["boosting"]])


def weigh(misses: Floats, host: Ints) -> HostEvidence:
    """`misses` has the rows of `_with_and_without`. One host's deals are not independent, so hosts are the units."""
    from scipy.stats import t as student

    host = np.unique(host, return_inverse=True)[1]
    hosts, squares = int(host.max()) + 1, np.maximum((misses**2).mean(1), 1e-300)
    ratio = squares[0] / squares[1]
    # The delta method for a ratio of means, with errors clustered by host.
    influence = np.bincount(host, misses[0] ** 2 - ratio * misses[1] ** 2) / (len(host) * squares[1])
    margin = student.ppf(0.975, hosts - 1) * np.sqrt((influence**2).sum() * hosts / (hosts - 1)) if hosts > 1 else 1
    return HostEvidence(
        rows=len(host),
        with_hosts=np.sqrt(squares[0]),
        without=np.sqrt(squares[1]),
        gain_low=1 - np.sqrt(ratio + margin),
        gain_high=1 - np.sqrt(max(ratio - margin, 0)),
        boosting_gain=1 - np.sqrt(squares[2] / squares[3]),
        scatter=_between_hosts(misses[0], host),
    )


def _between_hosts(misses: Floats, host: Ints) -> float:
    """The between-group standard deviation of a one-way analysis of variance."""
    counts, rows = np.bincount(host), len(host)
    if not 1 < len(counts) < rows:  # the host's share cannot be told from the rest, so it is all counted
        return float(misses.std())
    means = np.bincount(host, misses) / counts
    within = ((misses - means[host]) ** 2).sum() / (rows - len(counts))
    between = (counts * (means - misses.mean()) ** 2).sum() / (len(counts) - 1)
    usual_count = (rows - (counts**2).sum() / rows) / (len(counts) - 1)
    return float(np.sqrt(max(between - within, 0) / usual_count))


@dataclass(frozen=True, eq=False)
class HostRanking:
    """Largest score first. A host shares its places with every host that is not clearly above or below it."""

    order: Ints  # positions in `Hosts`
    names: list[str]
    scores: Floats
    best: Ints  # places count from 1
    worst: Ints

    def places(self) -> list[str]:
        return [
            f"{best}–{worst}" if worst > best else str(best) for best, worst in zip(self.best, self.worst, strict=True)
        ]

    def sentence(self) -> str:
        leaders = [name for name, best in zip(self.names, self.best, strict=True) if best == 1]
        if len(leaders) == len(self.names):
            return t("All {count} hosts are tied: the evidence does not put one above another.", count=len(leaders))
        if len(leaders) == 1:
            return t("For this firm, {name} is clearly first.", name=leaders[0])
        named = listing(leaders[:_NAMED])
        if len(leaders) <= _NAMED:
            return t("For this firm, these hosts tie for first place: {names}.", names=named)
        return t(
            "For this firm, {count} hosts tie for first place, among them {names}.", count=len(leaders), names=named
        )


def rank_hosts(model: Model, values: Floats, hosts: Hosts, evidence: HostEvidence) -> HostRanking:
    """The firm in `values`, placed in each host in turn."""
    link, members = model.predictor.link, model.predictor.members(hosts.placed(model.spec, values))
    order = np.argsort(-members.mean(0), kind="stable")
    scores, members = link.score(members.mean(0))[order], link.learned(link.score(members[:, order]))
    gaps = link.learned(scores)[:, None] - link.learned(scores)
    # A gap must outweigh the members' disagreement about it, and what the model misses in each of the two hosts.
    variance = (members[:, :, None] - members[:, None]).var(0) + 2 * evidence.scatter**2
    ahead = (gaps > _CLEAR * np.sqrt(variance)) & evidence.helps
    return HostRanking(order, [hosts.names[at] for at in order], scores, 1 + ahead.sum(0), len(order) - ahead.sum(1))
