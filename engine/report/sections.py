"""The body of the report, from the same analyses and charts as the pages."""

import numpy as np

from ..analysis.attribution import contributions, reasons
from ..analysis.goal import next_goal
from ..analysis.seek import Answer, Plan, graded, seek
from ..analysis.swings import swings
from ..charts import trust
from ..charts.drivers import tornado
from ..charts.effects import shown_steps
from ..charts.waterfall import waterfall
from ..display import number, value_text
from ..i18n import t
from ..model import Model
from ..records import Floats
from ..scenario import Scenario
from ..studies import study
from .blocks import Block, Drawings, Facts, Section, Table, Words


def sections(model: Model, scenario: Scenario, plan: Plan | None) -> list[Section]:
    base, values = np.array(scenario.base), scenario.values(model.spec)
    found = [
        Section("changes", t("Changes from the base case"), _changes(model, base, values)),
        Section("plan", t("A plan"), [] if model.flat else _plan(model, values, plan)),
        Section("reasons", t("Why this score"), [] if model.flat else _reasons(model, values)),
        Section("validation", t("How far to trust it"), _validation(model)),
        Section("source", t("Data and model"), _source(model)),
        Section("case", t("The case in full"), [_indicators(model, base, values)]),
    ]
    return [section for section in found if section.blocks]


def _steps(model: Model, start: Floats, end: Floats, head: list[str]) -> Table:
    """Each change with its share of the change in score, largest first. The shares add up as printed."""
    indicators, shares = model.spec.indicators, contributions(model, start, end)
    changed = sorted(np.flatnonzero(start != end), key=lambda at: -abs(shares[at]))
    _, effects, _ = shown_steps(model.spec, float(model.predict(start)[0]), shares[changed])
    rows = [
        (str(indicators[at].name), value_text(indicators[at], start[at]), value_text(indicators[at], end[at]), effect)
        for at, effect in zip(changed, effects, strict=True)
    ]
    return Table([t("Indicator"), *head, t("Effect on the score")], rows)


def _from_to(model: Model, start: Floats, end: Floats) -> Words:
    before, after = (graded(model, score) for score in model.predict(np.stack([start, end])))
    return Words(t("From {before} to {after}.", before=before, after=after))


def _changes(model: Model, base: Floats, values: Floats) -> list[Block]:
    if (base == values).all():
        return []
    return [_from_to(model, base, values), _steps(model, base, values, [t("Base case"), t("Scenario")])]


def _reasons(model: Model, values: Floats) -> list[Block]:
    typical = model.profile.typical
    usual, score = model.predict(np.stack([typical, values]))
    steps = waterfall(model, reasons(model, typical, values), usual, t("A typical case"), t("This case"))
    return [
        Words(t("These charts show what the model learned from its table. They are not proof of causes."), "aside"),
        Drawings([(t("From a typical case to this one"), steps)]),
        Drawings(
            [
                (
                    t("What each indicator can do alone, over its usual values"),
                    tornado(model, swings(model, values), score),
                )
            ]
        ),
    ]


def _plan(model: Model, values: Floats, plan: Plan | None) -> list[Block]:
    if plan is None:
        goal = next_goal(model, float(model.predict(values)[0]))
        if goal is None:
            return []
        plan = seek(model, values, goal).best
    start, end = np.array(plan.start), plan.values(model)
    blocks: list[Block] = [Words(Answer((plan,)).verdict(model), "lead")]
    if plan.changes:
        blocks += [_from_to(model, start, end), _steps(model, start, end, [t("Before"), t("After")])]
        if (end == values).all():
            blocks.append(Words(t("The scenario in this report already follows this plan."), "aside"))
        elif (start != values).any():
            blocks.append(Words(t("This plan sets out from other values than the scenario in this report."), "aside"))
    if plan.unusual:
        blocks.append(Words(t("Goes beyond the cases that the model has seen, so its score is less sure."), "aside"))
    return blocks


def _validation(model: Model) -> list[Block]:
    validation = model.validation
    if validation is None:
        return [
            Words(
                t(
                    "This model is unvalidated. It adds up the weights that you chose, and there were no outcomes to test it against."
                ),
                "lead",
            )
        ]
    fit = number(validation.accuracy["network"].fit, 2)
    closeness = t("AUC {value}", value=fit) if validation.measure == "brier" else t("R² {value}", value=fit)
    return [
        Words(validation.verdict(), "lead"),
        Drawings([("", trust.errors(validation))]),
        Drawings(
            [
                (t("Held-out cases by grade"), trust.confusion(validation, model.grades)),
                (closeness, trust.agreement(model, validation)),
            ]
        ),
        Words(
            t(
                "Measured on {scheme}. Scaling, settings and stopping were all decided without those rows; the model in use then learned from every row.",
                scheme=validation.scheme,
            ),
            "aside",
        ),
    ]


def _source(model: Model) -> list[Block]:
    source = model.spec.source
    recipe = t("As published") if model.settings.get("recipe") == "published" else t("Recommended")
    facts = {
        t("Data source"): str(source.title or t("Your table")),
        t("Limits of the data"): str(source.limits),
        t("Credit"): str(source.credit),
        t("Training rows"): f"{model.profile.rows:,}",
    }
    if model.validation:
        facts |= {
            t("Method"): str(study(model.study).method),
            t("Recipe"): recipe,
            t("Seed"): str(model.settings.get("seed", 0)),
        }
    facts[t("Model identity")] = model.id
    return [
        Facts({name: text for name, text in facts.items() if text}),
        *(Words(str(note), "aside") for note in model.notes),
    ]


def _indicators(model: Model, base: Floats, values: Floats) -> Table:
    spec, columns = model.spec, {t("A typical case"): model.profile.typical}
    columns |= {t("This case"): values} if (base == values).all() else {t("Base case"): base, t("Scenario"): values}
    groups: dict[str, list[list[str]]] = {}
    for position, indicator in enumerate(spec.indicators):
        cells = [value_text(indicator, column[position]) for column in columns.values()]
        groups.setdefault(spec.top_group(indicator), []).append([str(indicator.name), *cells])
    rows = groups.pop("", [])
    for key, members in groups.items():
        rows += [[str(spec.group_name(key))], *members]
    return Table([t("Indicator"), *columns], rows)
