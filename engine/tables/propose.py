"""A first spec for a table that has none."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..errors import InputError
from ..i18n import Text, msg
from ..records import Floats
from . import hints
from .checks import copies, gives_away, wild_values
from .conform import conform, find_column
from .dataset import Dataset
from .encode import require, target_values
from .layout import few
from .read import Table
from .roles import Roles
from .settle import levels_in
from .spec import Indicator, Spec, Target
from .words import PASS_FAIL, UNWANTED, spelling


@dataclass(frozen=True)
class Choices:
    """What the user has said about a table. The rest is proposed."""

    target: str = ""  # none for a weighted score
    inputs: Sequence[str] | None = None
    increases: Sequence[str] = ()
    decreases: Sequence[str] = ()
    date: str | None = None  # "" for none
    group: str | None = None
    histories: Sequence[Sequence[str]] = ()
    host: Sequence[str] = ()
    better: hints.Better | None = None

    def among(self, dataset: Table | Dataset) -> "Choices":
        """With every name as the table spells it."""

        def exact(names: Sequence[str]) -> list[str]:
            found = [name and (find_column(name, dataset.frame.columns) or name) for name in names]
            require(dataset.frame, list(filter(None, found)))
            return list(dict.fromkeys(found))

        return replace(
            self,
            target=exact([self.target])[0],
            inputs=None if self.inputs is None else exact(self.inputs),
            increases=exact(self.increases),
            decreases=exact(self.decreases),
            date=self.date and exact([self.date])[0],
            group=self.group and exact([self.group])[0],
            histories=[exact(key) for key in self.histories],
            host=exact(self.host),
        )

    def applied(self, spec: Spec) -> Spec:
        if both := [name for name in self.increases if name in self.decreases]:
            raise InputError("The outcome cannot both rise and fall with {columns}.", columns=both)
        outcome = spec.target.column
        if outcome and outcome in (self.date, self.group, *(name for key in self.histories for name in key)):
            raise InputError(
                "“{column}” is the outcome, so it cannot also be the date, the group or a history key.", column=outcome
            )
        if self.inputs is not None:
            spec = spec.but(indicators=tuple(spec.indicators[spec.position(name)] for name in self.inputs))
        for name in (*self.increases, *self.decreases, *self.host):
            spec.position(name)
        directions = dict.fromkeys(self.increases, "rises") | dict.fromkeys(self.decreases, "falls")
        for name in directions:
            if spec.indicators[spec.position(name)].kind == "category":
                raise InputError("“{column}” is a category, so it has no order and no direction.", column=name)
        indicators = tuple(
            each.but(
                direction=directions.get(each.column, each.direction),
                host=each.column in self.host if self.host else each.host,
            )
            for each in spec.indicators
        )
        return spec.but(
            indicators=indicators,
            target=spec.target.but(better=self.better or spec.target.better),
            time_column=spec.time_column if self.date is None else self.date,
            group_column=spec.group_column if self.group is None else self.group,
            histories=tuple(map(tuple, self.histories)) or spec.histories,
        )


def propose(table: Table, study: str, choices: Choices) -> Dataset:
    spec, notes = propose_spec(table, study, choices)
    return described(table, spec, notes)


def propose_spec(table: Table, study: str, choices: Choices) -> tuple[Spec, list[Text]]:
    """The spec, and notes on what was decided for the user."""
    choices, roles, notes = choices.among(table), Roles(table), list[Text]()
    target = _target(table, study, choices, notes)
    actual = _actual(table, target)
    keys = [name for key in choices.histories for name in key]
    directed = [*choices.increases, *choices.decreases]
    if choices.inputs is None:
        taken = [choices.target, choices.date, choices.group, *keys]
        inputs = _inputs(roles, actual, taken, [*directed, *choices.host], bool(keys), notes)
    else:
        inputs = list(choices.inputs)
    if choices.target in inputs:
        raise InputError("“{column}” cannot be both the outcome and an indicator.", column=choices.target)
    if not inputs and not keys:
        raise InputError("No column can serve as an indicator. {notes}", notes=notes[-1] if notes else "")
    spare = [name for name in table.columns if name != choices.target and name not in inputs]
    taught = table.frame.loc[slice(None) if actual is None else ~np.isnan(actual), spare]
    time, group = choices.date or "", choices.group or ""
    if choices.date is None and not group and actual is not None and (time := roles.time_column(spare, taught)):
        notes.append(msg("Accuracy is measured on the later rows by “{column}”.", column=time))
    if choices.group is None and not time and actual is not None and (group := roles.group_column(spare, taught)):
        notes.append(msg("Accuracy is measured on whole groups of “{column}” left out.", column=group))
    hosts = roles.host_columns(inputs, time) if study == "ofdi" and not choices.host else []
    if hosts := [name for name in hosts if name not in directed]:
        notes.append(msg("Taken to describe the host country: {columns}.", columns=few(hosts)))
    spec = Spec(
        target=target,
        indicators=tuple(indicator_for(roles, name, name in directed).but(host=name in hosts) for name in inputs),
        name_columns=roles.name_columns(spare, time),
        time_column=time,
        group_column=group,
        histories=tuple(map(tuple, choices.histories)),
        goods_column=next((name for name in spare if keys and hints.suggests(hints.GOODS, name)), ""),
        coordinates=roles.coordinates,
    )
    return choices.applied(spec), notes


def described(table: Table, spec: Spec, notes: Sequence[Text] = ()) -> Dataset:
    """A table and its spec as training needs them, with a warning for whatever looks wrong."""
    table = conform(table, spec)
    frame = table.frame
    require(frame, list(filter(None, [*spec.columns, spec.time_column, spec.group_column])))
    if spec.time_column and (problem := table.problem(spec.time_column)):
        raise InputError(problem)
    if spec.time_column and table.columns[spec.time_column].holds == "text":
        notes = [*notes, msg("“{column}” holds no dates, so its rows are ordered as text.", column=spec.time_column)]
    spec = with_names(table, spec).but(
        coordinates=spec.coordinates if all(name in frame for name in spec.coordinates or ()) else None,
    )
    actual, warnings = _actual(table, spec.target), []
    for each in spec.indicators:
        if actual is not None and gives_away(frame[each.column], actual, each.kind in ("category", "rating")):
            warnings.append(
                msg(
                    "“{column}” gives the outcome away. If it is not known beforehand, leave it out.",
                    column=each.column,
                )
            )
        if each.kind in ("category", "rating") and frame[each.column].nunique() > len(levels_in(frame[each.column])):
            warnings.append(msg("In “{column}”, spellings that differ only in form count as one.", column=each.column))
    for copy, first in copies(frame, spec.columns).items():
        warnings.append(msg("“{column}” repeats “{first}”, so the two share one effect.", column=copy, first=first))
    warnings += wild_values(frame, [each.column for each in spec.indicators if each.kind == "number"])
    return Dataset(frame, spec, (*table.notes, *notes, *warnings))


def with_names(table: Table, spec: Spec) -> Spec:
    """A spec that was written for another table may name its cases by columns that this one lacks."""
    if all(name in table.columns for name in spec.name_columns):
        return spec
    spare = [name for name in table.columns if name not in (*spec.columns, spec.target.column)]
    return spec.but(name_columns=Roles(table).name_columns(spare, spec.time_column))


def indicator_for(roles: Roles, name: str, directed: bool = False) -> Indicator:
    column = roles.table.columns[name]
    if column.holds == "date":
        raise InputError("“{column}” holds dates. It can order the rows, but cannot be an indicator.", column=name)
    kind, (label, unit) = roles.kind(name, directed), hints.label_and_unit(name)
    in_words = kind == "yes_no" and not roles.is_number(name)
    levels = sorted(levels_in(column.values), key=lambda word: PASS_FAIL[spelling(word)]) if in_words else []
    if kind != "number":
        return Indicator(column=name, kind=kind, levels=tuple(Text(en=word) for word in levels))
    return Indicator(column=name, label=Text(en=label), unit=Text(en=column.unit or unit))


def _target(table: Table, study: str, choices: Choices, notes: list[Text]) -> Target:
    name = choices.target
    better = choices.better or hints.better_end(study, name)
    if not name:
        better = "high" if better == "high" else "low"
        return Target(label=msg("Weighted score") if better == "high" else msg("Weighted risk"), better=better)
    label, unit = hints.label_and_unit(name)
    column = table.columns[name]
    target = Target(column=name, label=Text(en=label), unit=Text(en=column.unit or unit), better=better)
    if column.holds == "text" and not column.values.str.fullmatch(r"\d+", na=True).all():
        counts = column.values.map(spelling, na_action="ignore").value_counts()
        words = {spelling(word): word for word in levels_in(column.values)}
        if len(counts) == 1:
            raise InputError("“{column}” is the same in every row, so there is nothing to learn.", column=name)
        if len(counts) > 2 and counts.iloc[2:].sum() > max(1, counts.iloc[1] / 10):
            raise InputError(
                "The outcome must be a number or one of two answers, but “{column}” holds: {words}.",
                column=name,
                words=few([words[word] for word in counts.index]),
            )
        event = words[next((word for word in counts.index[:2] if word in UNWANTED), counts.index[1])]
        notes.append(msg("The score is the chance that “{column}” is “{event}”.", column=name, event=event))
        better = choices.better or ("low" if spelling(event) in UNWANTED else hints.better_end(study, event))
        target = Target(column=name, label=Text(en=f"{target.name.en}: {event}"), event=event, better=better)
    if choices.better is None and target.better == "high":
        notes.append(msg("A higher “{column}” is taken to be better.", column=name))
    return target


def _actual(table: Table, target: Target) -> Floats | None:
    if not target.column:
        return None
    require(table.frame, [target.column])
    if not target.event and (problem := table.problem(target.column)):
        raise InputError(problem)
    if not table.frame[target.column].count():
        raise InputError("“{column}” is empty, so there is nothing to learn.", column=target.column)
    return target_values(target, table.frame)


def _inputs(
    roles: Roles, actual: Floats | None, taken: list[str | None], asked: list[str], has_history: bool, notes: list[Text]
) -> list[str]:
    names = [name for name in roles.table.columns if name in asked or name not in taken]
    reasons = {name: reason for name in names if name not in asked and (reason := roles.reason_to_skip(name))}
    open_ = [name for name in names if name not in reasons and name not in asked]
    for name in open_:
        is_category = roles.kind(name) == "category"
        if is_category and (has_history or actual is None):
            reasons[name] = msg("categories")
        elif actual is not None and gives_away(roles.frame[name], actual, not roles.is_number(name)):
            reasons[name] = msg("gives the outcome away")
    if not asked and not has_history and all(name in reasons for name in names):  # better warned than refused
        reasons = {name: reason for name, reason in reasons.items() if name not in open_}
    repeated = copies(roles.frame, [name for name in names if name not in reasons])
    reasons |= {name: msg("repeats another column") for name in repeated if name not in asked}
    by_reason = defaultdict(list)
    for name, reason in reasons.items():
        by_reason[reason].append(name)
    for reason, columns in by_reason.items():
        notes.append(
            msg("Set aside, not used as indicators ({reason}): {columns}.", reason=reason, columns=few(columns, 12))
        )
    return [name for name in names if name not in reasons]
