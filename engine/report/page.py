"""The report's page. It holds no script and asks for nothing from outside."""

from datetime import date
from functools import cache
from pathlib import Path

import jinja2

from ..analysis.seek import Plan
from ..errors import InputError
from ..i18n import language, t
from ..model import Model
from ..scenario import Scenario
from ..studies import study
from .result import Result
from .sections import sections


@cache
def _template() -> jinja2.Template:
    loader = jinja2.FileSystemLoader(Path(__file__).parent)
    environment = jinja2.Environment(
        loader=loader, autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    return environment.get_template("report.html")


def html_report(model: Model, scenario: Scenario, plan: Plan | None = None) -> str:
    """In the current language. With no `plan`, it shows the cheapest way to the next better grade, if there is one."""
    spec = model.spec
    if len(scenario.base) != len(spec.indicators) or (plan and len(plan.start) != len(spec.indicators)):
        raise InputError("This scenario or plan was made for a model with other indicators.")
    scenario = scenario.moved(spec, scenario.changes)  # refuses unknown columns and levels
    badges = [t("Simulated data")] * spec.source.simulated + [t("Unvalidated")] * (model.validation is None)
    return _template().render(
        language="zh-Hans" if language() == "zh" else language(),
        heading=t("RiskDial report: {study}", study=study(model.study).title),
        case=scenario.case,
        day=date.today().isoformat(),
        badges=badges,
        footer=" · ".join(["RiskDial", model.id, *badges]),  # goes into the style sheet, so none of it is users' text
        result=Result.of(model, scenario),
        sections=sections(model, scenario, plan),
    )
