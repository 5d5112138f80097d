"""A Delphi round: which indicators the panel agrees on, and how far it agrees overall."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..errors import InputError
from ..i18n import Text, msg, t
from ..records import Flags, Floats, Ints
from ..tables.read import Reading, read_table

CV_LIMIT = 0.25
SIGNIFICANCE = 0.05
_SUMMARIES = {"mean", "average", "median", "std", "sd", "cv", "total", "均值", "平均值", "平均分", "标准差", "变异系数", "合计"}  # fmt: skip


@dataclass(frozen=True, eq=False)
class Ratings:
    names: tuple[str, ...]
    raters: tuple[str, ...]
    values: Floats  # (indicators, raters), NaN where no rating was given
    notes: tuple[Text, ...] = ()


@dataclass(frozen=True)
class Concordance:
    """Kendall's W, corrected for ties, with its chi-square test."""

    w: float
    chi2: float
    df: int
    p: float
    raters: int  # those who rated every indicator; only they count


@dataclass(frozen=True, eq=False)
class Round:
    """One entry per indicator in each array. A figure that too few ratings leave undefined is NaN."""

    names: tuple[str, ...]
    raters: int
    count: Ints
    mean: Floats
    sd: Floats
    cv: Floats
    limit: float
    concordance: Concordance | None

    @property
    def kept(self) -> Flags:
        """A single rating shows no disagreement, so it keeps its indicator."""
        return (self.mean > 0) & ~(np.round(self.cv, 12) >= self.limit)

    @property
    def kept_names(self) -> list[str]:
        return [name for name, kept in zip(self.names, self.kept, strict=True) if kept]

    @property
    def weights(self) -> Floats:
        """Each kept indicator's share of the kept means, and 0 for the others."""
        means = np.where(self.kept, self.mean, 0.0)
        return means / (means.sum() or 1.0)

    def verdict(self) -> str:
        found = self.concordance
        if found is None:
            return t("Kendall's W needs two raters who rated every indicator and did not rate them all alike.")
        figures = {
            "w": f"{found.w:.3f}",
            "chi2": f"{found.chi2:.1f}",
            "df": found.df,
            "p": "p < 0.001" if found.p < 0.001 else f"p = {found.p:.3f}",
        }
        if found.p < SIGNIFICANCE:
            words = t("The raters agree more than chance would: W = {w}, χ²({df}) = {chi2}, {p}.", **figures)
        else:
            words = t("The raters' agreement could be chance: W = {w}, χ²({df}) = {chi2}, {p}.", **figures)
        if found.raters < self.raters:
            words += " " + t("W counts the {count} raters who rated every indicator.", count=found.raters)
        return words

    def as_json(self) -> dict[str, object]:
        columns = zip(self.names, self.mean, self.sd, self.cv, self.kept, strict=True)
        return {name: getattr(self.concordance, name, None) for name in ("w", "chi2", "df", "p")} | {
            "indicators": [
                {"name": name, "mean": _known(mean), "sd": _known(sd), "cv": _known(cv), "kept": bool(kept)}
                for name, mean, sd, cv, kept in columns
            ]
        }


def _known(value: float) -> float | None:
    return None if np.isnan(value) else float(value)


def summarise(names: Sequence[str], ratings: Floats, limit: float = CV_LIMIT) -> Round:
    """`ratings` is (indicators, raters) with NaN for a gap. An indicator whose CV reaches `limit` is dropped."""
    if not 0 < limit < np.inf:
        raise InputError("The CV threshold must be a number above zero.")
    if (ratings < 0).any() or np.isinf(ratings).any():
        raise InputError("A coefficient of variation needs ratings that are finite and not negative.")
    given = ~np.isnan(ratings)
    table = pd.DataFrame(ratings.T, dtype=float)
    mean, sd = table.mean().to_numpy(), table.std().to_numpy()
    cv = sd / np.where(mean > 0, mean, np.nan)
    agreement = kendall_w(ratings[given.any(1)])
    return Round(tuple(names), int(given.any(0).sum()), given.sum(1), mean, sd, cv, limit, agreement)


def kendall_w(ratings: Floats) -> Concordance | None:
    """None where the complete raters are too few, or make no distinctions."""
    from scipy.special import chdtrc

    complete = ratings[:, ~np.isnan(ratings).any(0)]
    items, raters = complete.shape
    centred = pd.DataFrame(complete).rank().to_numpy() - (items + 1) / 2
    spread = float((centred**2).sum())  # ties shrink this by exactly the usual correction
    if raters < 2 or not spread:
        return None
    w = float((centred.sum(1) ** 2).sum()) / (raters * spread)
    chi2 = raters * (items - 1) * w
    return Concordance(w, chi2, items - 1, float(chdtrc(items - 1, chi2)), raters)


def read_ratings(content: bytes, name: str, experts_in_rows: bool = False, reading: Reading = Reading()) -> Ratings:  # noqa: B008
    table = read_table(content, name, reading)
    frame, first = table.frame, table.frame.columns[0]
    if _names_column(frame, experts_in_rows) == first:  # names stay as typed: item 1.10 is not item 1.1
        typed = (
            table.typed(first)
            .astype(object)
            .map(lambda cell: f"{cell:.15g}" if isinstance(cell, float) else cell, "ignore")
        )
        frame = frame.assign(**{first: typed.to_numpy(object)})
    return ratings_from(frame, experts_in_rows, table.notes)


def ratings_from(frame: pd.DataFrame, experts_in_rows: bool = False, notes: tuple[Text, ...] = ()) -> Ratings:
    """The first column names the rows, which are indicators unless `experts_in_rows`."""
    if frame.shape[1] < 2 or frame.empty:
        raise InputError("A round of ratings needs a column of names and at least one column of ratings.")
    named_by = _names_column(frame, experts_in_rows)
    if named_by != frame.columns[0]:
        notes += (msg("“{column}” was read as ratings, not as names.", column=frame.columns[0]),)
    elif not experts_in_rows and pd.to_numeric(frame[named_by], errors="coerce").notna().all():
        notes += (
            msg("The numbers in “{column}” were read as the indicators' names, not as ratings.", column=named_by),
        )
    given = frame[named_by] if named_by is not None else [None] * len(frame)
    labels = [("" if pd.isna(cell) else str(cell).strip()) or str(row + 1) for row, cell in enumerate(given)]
    cells = frame.drop(columns=[] if named_by is None else named_by)
    sums_up = set() if experts_in_rows else _SUMMARIES
    if others := [name for name, column in cells.items() if _is_words(column) or str(name).casefold() in sums_up]:
        notes += (msg("These columns hold no rater's numbers, so they were left out: {columns}.", columns=others),)
    cells = cells.drop(columns=others)
    values, headers = _numbers(cells), [str(column) for column in cells.columns]
    names, raters = (headers, labels) if experts_in_rows else (labels, headers)
    if repeated := list(pd.Index(names)[pd.Index(names).duplicated()].unique()):
        raise InputError("These indicators are listed twice: {columns}.", columns=repeated)
    return Ratings(tuple(names), tuple(raters), values.T if experts_in_rows else values, notes)


def _numbers(cells: pd.DataFrame) -> Floats:
    values: Floats = cells.apply(pd.to_numeric, errors="coerce").to_numpy(float, na_value=np.nan)
    for row, column in np.argwhere(~np.isfinite(values) & cells.notna().to_numpy(bool))[:1]:
        raise InputError(
            "The rating “{cell}” in row {row} of “{column}” is not a number.",
            cell=cells.iat[row, column],
            row=row + 1,
            column=cells.columns[column],
        )
    if np.isnan(values).all():
        raise InputError("The table holds no ratings.")
    return values


def _is_words(column: pd.Series) -> bool:
    if pd.api.types.is_datetime64_any_dtype(column):  # a form's time stamp
        return True
    return bool(column.notna().any() and pd.to_numeric(column.astype(object), errors="coerce").isna().all())


def _names_column(frame: pd.DataFrame, experts_in_rows: bool) -> str | None:
    """The first, unless it holds ratings: then a column of distinct words, or for a form's export none at all."""
    first, rest = frame.iloc[:, 0], frame.iloc[:, 1:].select_dtypes("number")
    if not pd.api.types.is_numeric_dtype(first) or first.isna().all() or rest.isna().all(axis=None):
        return frame.columns[0]
    counts_up = first.iloc[0] in (0, 1) and (first.diff()[1:] == 1).all()
    if counts_up or (first.is_unique and first.max() > rest.max(axis=None)):  # such as raters' numbers
        return frame.columns[0]
    words = [str(name) for name, cells in frame.items() if _is_words(cells) and cells.nunique() == len(frame)]
    return words[0] if words else None if experts_in_rows else frame.columns[0]
