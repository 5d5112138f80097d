"""Which columns name, date, place or group the rows, and which are worth learning from."""

from functools import cached_property

import pandas as pd

from ..i18n import Text, msg
from . import hints
from .checks import spread_rows
from .hints import suggests
from .read import Table
from .settle import levels_in
from .spec import Kind
from .words import PASS_FAIL, in_rating_order, spelling

FEW_LEVELS = 30  # text with more different values names rows rather than classing them
_FEWEST_GROUPS = 8


class Roles:
    def __init__(self, table: Table) -> None:
        self.table, self.frame = table, table.frame
        self.sample = self.frame.iloc[spread_rows(len(self.frame))]

    @cached_property
    def distinct(self) -> dict[str, int]:
        return {str(name): int(count) for name, count in self.sample.nunique().items()}

    def is_number(self, name: str) -> bool:
        return pd.api.types.is_numeric_dtype(self.frame[name])

    def is_whole(self, name: str) -> bool:
        return self.is_number(name) and bool((self.sample[name].dropna() % 1 == 0).all())

    def has_few_levels(self, name: str) -> bool:
        return self.distinct[name] <= min(FEW_LEVELS, max(2, self.sample[name].count() / 3))

    def is_code(self, name: str) -> bool:
        """Whether its values are labels, even if written in digits."""
        named = suggests(hints.CODE, name) or (suggests(hints.CLASS, name) and self.has_few_levels(name))
        return named and (not self.is_number(name) or self.is_whole(name))

    def counts_rows(self, name: str) -> bool:
        """Whether it is a first column of serial numbers, perhaps shuffled or with some taken out."""
        cells = self.frame[name]
        is_serial = name == self.frame.columns[0] and self.is_whole(name) and cells.is_unique
        return is_serial and bool(cells.max() - cells.min() < len(cells) * (2 if len(cells) > 30 else 1))

    def kind(self, name: str, directed: bool = False) -> Kind:
        column = self.table.columns[name]
        if self.is_number(name):
            if self.distinct[name] <= 2 and self.frame[name].dropna().isin((0, 1)).all():
                return "yes_no"
            return "category" if self.is_code(name) and self.has_few_levels(name) and not directed else "number"
        if column.holds == "number":  # a stray word that keeps coming back, among a few values, is one of the levels
            repeats = column.stray is not None and (column.values == column.values.iloc[column.stray]).sum() > 2
            if suggests(hints.CODE, name) or (repeats and self.distinct[name] <= 10 and not directed):
                return "category"
            return "number"
        in_digits = column.holds == "text" and self.sample[name].str.fullmatch(r"\d+", na=True).all()
        if in_digits and (directed or not (self.is_code(name) or self.has_few_levels(name))):  # such as 007
            return "number"
        if self.distinct[name] > FEW_LEVELS:
            return "category"
        words = levels_in(self.frame[name])
        if sorted(PASS_FAIL.get(spelling(word), -1) for word in words) == [0, 1]:
            return "yes_no"
        return "rating" if in_rating_order(words) else "category"

    def reason_to_skip(self, name: str) -> Text | None:
        """Why a column is no input unless it is asked for."""
        if self.distinct[name] < 2 and (count := self.frame[name].nunique()) < 2:
            return msg("never varies") if count else msg("empty")
        if name in (self.coordinates or ()):
            return msg("coordinates")
        if self.table.columns[name].holds == "date" or (suggests(hints.TIME, name) and self.is_whole(name)):
            return msg("dates or years")
        is_labels = self.table.columns[name].holds == "text" or self.is_code(name)
        if (is_labels and not self.has_few_levels(name) and self.kind(name) != "rating") or self.counts_rows(name):
            return msg("names or IDs")
        return None

    @cached_property
    def coordinates(self) -> tuple[str, str] | None:
        found = []
        for pattern, reach in ((hints.LATITUDE, 90), (hints.LONGITUDE, 360)):
            named = [str(name) for name in self.frame if suggests(pattern, str(name)) and self.is_number(str(name))]
            found += [name for name in named if self.frame[name].abs().max() <= reach][:1]
        return (found[0], found[1]) if len(found) == 2 else None

    def likely_outcome(self, study: str) -> str:
        """A guess for the user to confirm: a column named like an outcome, or else the last column of numbers."""
        usable = [name for name in self.table.columns if not self.reason_to_skip(name)][::-1]
        patterns = [hints.AMOUNT, hints.OUTCOME] if study == "ofdi" else [hints.OUTCOME]
        named = [name for pattern in patterns for name in usable if suggests(pattern, name)]
        named.sort(key=lambda name: any(other != name and other in name for other in named))
        return next(iter(named + [name for name in usable if self.kind(name) != "category"]), "")

    def time_column(self, spare: list[str], taught: pd.DataFrame) -> str:
        """The first column of dates or years, if its earlier half leaves enough to learn from."""
        for name in spare:
            is_time = self.table.columns[name].holds == "date" or (suggests(hints.TIME, name) and self.is_whole(name))
            if is_time and not self.table.problem(name) and not (times := taught[name]).isna().any():
                earlier = (times < times.sort_values().iloc[len(times) // 2]).sum()
                if times.nunique() > 2 and earlier >= max(20, len(times) / 4):
                    return name
        return ""

    def group_column(self, spare: list[str], taught: pd.DataFrame) -> str:
        """A place or firm with several rows each, which resemble one another."""
        for name in (name for name in spare if suggests(hints.GROUP, name)):
            sizes = taught[name].value_counts(dropna=False)
            if _FEWEST_GROUPS <= len(sizes) <= len(taught) / 2 and sizes.iloc[0] < len(taught) / 3:
                return name
        return ""

    def name_columns(self, spare: list[str], time: str) -> tuple[str, ...]:
        """At most two columns that tell the rows apart, words before codes."""
        labels = [name for name in spare if self.table.columns[name].holds == "text" or self.is_code(name)]
        labels = [name for name in labels if self.sample[name].count() > len(self.sample) / 2]
        labels.sort(key=lambda name: (self.is_code(name), -self.distinct[name]))
        if labels and self.distinct[labels[0]] < len(self.sample) / 4:
            labels.sort(key=lambda name: -self.distinct[name])
        chosen, told_apart = list[str](), 1
        for name in [*labels[:1], *filter(None, [time]), *labels[1:]]:
            count = len(self.sample[[*chosen, name]].drop_duplicates())
            if len(chosen) < 2 and count > 1.05 * told_apart:
                chosen.append(name)
                told_apart = count
        return tuple(chosen)

    def host_columns(self, inputs: list[str], time: str) -> list[str]:
        """The numbers that are the same for all rows of one country and year."""
        place = next((str(name) for name in self.frame if suggests(hints.PLACE, str(name))), None)
        numbers = [name for name in inputs if self.is_number(name) and name != place]
        if place is None or not numbers:
            return []
        together = self.sample.groupby([place, *filter(None, [time])])
        if together.ngroups > 0.7 * len(self.sample):
            return []
        return [name for name in numbers if together[name].nunique().max() == 1]
