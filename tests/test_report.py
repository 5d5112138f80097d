from html.parser import HTMLParser
from itertools import cycle

import numpy as np
import pandas as pd
import pytest

from engine.analysis.goal import Goal
from engine.analysis.seek import seek
from engine.display import score_text, value_text
from engine.errors import InputError
from engine.folders import DATA
from engine.i18n import Text, speaking
from engine.report import html_report
from engine.report.result import ruler_places
from engine.scenario import scenario_of
from engine.studies import study, study_keys
from engine.tables.dataset import Dataset, simulated
from engine.tables.spec import Grade, Group, Indicator, Source, Spec, Target
from engine.training import train


class Page(HTMLParser):
    """A report's tags, and its text by section and by test id."""

    def __init__(self, html):
        super().__init__()
        self.tags, self.text, self._section, self._test_id = [], {}, "head", None
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        self.tags.append((tag, attrs))
        self._test_id = attrs.get("data-testid")
        if tag in ("header", "section"):
            self._section = attrs.get("id", tag)

    def handle_data(self, data):
        for key in filter(None, (self._section, self._test_id)):
            self.text[key] = f"{self.text.get(key, '')} {data.strip()}".strip()

    def values(self, name):
        return [attrs[name] for _, attrs in self.tags if name in attrs]


@pytest.fixture(scope="module")
def chain(trained):
    model = trained("supply-chain")
    return model, scenario_of(model, simulated("supply-chain").frame, 3).moved(model.spec, {"customs_days": 12})


@pytest.mark.parametrize(("key", "language"), list(zip(study_keys(), cycle(["en", "zh"]))))
def test_every_study_has_a_whole_report(trained, key, language):
    model = trained(key)
    scenario = scenario_of(model, simulated(key).frame, 2)
    score = model.predict(np.array(scenario.base))
    with speaking(language):
        page = Page(html_report(model, scenario))
        assert page.text["score"].startswith(score_text(model.spec, score[0]))
        assert all(score_text(model.spec, end[0]) in page.text["result"] for end in model.interval(score))
        assert model.validation.verdict() in page.text["validation"]
        assert str(model.spec.source.title) in page.text["source"]
        assert all(str(indicator.name) in page.text["case"] for indicator in model.spec.indicators)
    assert page.text["grade"] == model.grades.letter(score[0])
    assert scenario.case in page.text["header"]
    assert {"en": "Simulated data", "zh": "模拟数据"}[language] in page.text["header"]
    assert page.values("lang")[0].startswith(language)
    assert "changes" not in page.text
    assert [tag for tag, _ in page.tags].count("svg") == 5
    assert not page.values("src") + page.values("href")
    assert len(page.values("id")) == len(set(page.values("id")))


def test_changes_and_a_plan_are_spelled_out(chain):
    model, scenario = chain
    plan = seek(model, scenario.values(model.spec), Goal.of(model, "B")).best
    page = Page(html_report(model, scenario, plan))
    before, after = model.predict(np.stack([scenario.base, scenario.values(model.spec)])).round(3)
    assert f"12 days {after - before:+.3f}" in page.text["changes"]
    assert "grade B or better" in page.text["plan"]
    for column, value in plan.changes.items():
        assert value_text(model.spec.indicators[model.spec.position(column)], value) in page.text["plan"]
    applied = scenario.moved(model.spec, scenario.changes | plan.changes)
    assert "already follows this plan" in Page(html_report(model, applied, plan)).text["plan"]


def test_a_goal_out_of_reach_is_not_passed_off_as_a_plan(chain):
    model, scenario = chain
    attempt = seek(model, scenario.values(model.spec), Goal.of(model, at_most=-1)).best
    assert "No change within the limits" in Page(html_report(model, scenario, attempt)).text["plan"]


def test_the_ruler_puts_a_score_in_its_band(trained):
    places = ruler_places(trained("ofdi"), np.array([0.1, 10, 59, 61, 150, 1e5]))
    assert (places // 20).tolist() == [0, 1, 2, 3, 4, 5]


def test_a_scenario_of_another_model_is_refused(chain, trained):
    with pytest.raises(InputError, match="other indicators"):
        html_report(trained("ofdi"), chain[1])


def small_table(words, **spec):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"name": words, "x": rng.random(60), "kind": rng.choice([words, "plain"], 60)})
    frame["y"] = 5 * frame["x"] + (frame["kind"] == words) + rng.normal(0, 0.1, 60)
    return Dataset(frame, Spec(name_columns=("name",), **spec))


def test_an_unvalidated_model_says_so_and_shows_no_interval():
    dataset = small_table("one", target=Target(), indicators=(Indicator(column="x", direction="rises"),))
    model = train("project-finance", dataset, study("project-finance").settings())
    page = Page(html_report(model, scenario_of(model, dataset.frame, 1)))
    assert "Unvalidated" in page.text["header"]
    assert "Simulated" not in page.text["header"]
    assert "unvalidated" in page.text["validation"]
    assert "interval" not in page.text["result"]


def test_a_model_that_found_no_pattern_says_so_everywhere_and_explains_nothing(command, tmp_path):
    table, model, report = tmp_path / "table.csv", tmp_path / "model.json", tmp_path / "report.html"
    small_table("one", target=Target(), indicators=(Indicator(column="x"),)).frame.to_csv(table, index=False)
    training = ["train", "project-finance", "--data", table, "--target", "y", "--inputs", "x", "--out", model]
    for direction, is_flat in (("--increases", False), ("--decreases", True)):  # y rises with x
        said = [
            command(*training, direction, "x")[1],
            command("score", model, table)[1],
            command("explain", model, table, "--row", 1, "--json")[2],
            command("seek", model, table, "--row", 1, "--grade", "A", "--json")[2],
            command("report", model, table, "--row", 1, "--out", report)[2],
            (page := Page(report.read_text("utf-8"))).text["result"],
        ]
        assert ["found no pattern" in words for words in said] == [is_flat] * len(said)
        assert ("reasons" in page.text) != is_flat


def test_users_text_stays_text():
    words = """<b id="x">a & 'b'</b> {{ 7 * 7 }} </style>"""
    text = Text(en=words)
    dataset = small_table(
        words,
        source=Source(title=text, credit=text, limits=text),
        target=Target(column="y", label=text, unit=text),
        indicators=(Indicator(column="x", label=text, unit=text, group="g"), Indicator(column="kind", kind="category")),
        groups=(Group(key="g", label=text),),
        grades=(Grade(name=text, action=text),) * 5,
    )
    model = train("ofdi", dataset, study("ofdi").settings(generations=2))
    page = Page(html_report(model, scenario_of(model, dataset.frame, 1).moved(model.spec, {"x": 0.9})))
    assert all(words in page.text[section] for section in ("header", "result", "changes", "reasons", "source", "case"))
    assert "x" not in page.values("id")


@pytest.fixture
def saved(trained, tmp_path):
    trained("ofdi").save(tmp_path / "model.json")
    return tmp_path / "model.json", DATA / "ofdi.csv"


def test_the_command_reports_on_a_changed_row(command, saved, trained, tmp_path):
    out, model = tmp_path / "report.html", trained("ofdi")
    changes = ["--change", "industry=采矿业", "--change", "debt_ratio=30"]
    assert command("report", *saved, "--row", 3, *changes, "--grade", "D", "--out", out, "--language", "zh")[0] == 0
    page = Page(out.read_text("utf-8"))
    expected = model.score(simulated("ofdi").frame.iloc[[2]].assign(industry="Mining", debt_ratio=30))["score"].item()
    assert page.text["score"] == f"{score_text(model.spec, expected)} 百万美元"
    assert "采矿业" in page.text["changes"]
    assert "D 级" in page.text["plan"]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--row", 0], "no row 0"),
        (["--row", 1, "--change", "colour=3"], "colour"),
        (["--row", 1, "--change", "industry=Fishing"], "Fishing"),
        (["--row", 1, "--change", "debt_ratio=lots"], "lots"),
        (["--row", 1, "--change", "debt_ratio"], "Debt ratio"),
        (["--row", 1, "--grade", "Z"], "not a grade"),
    ],
)
def test_bad_input_leaves_an_earlier_report_alone(command, saved, tmp_path, words, cause):
    out = tmp_path / "report.html"
    out.write_text("earlier")
    code, _, errors = command("report", *saved, *words, "--out", out)
    assert (code, out.read_text()) == (2, "earlier")
    assert cause in errors


def test_the_command_does_not_overwrite_its_model(command, saved):
    before = saved[0].read_bytes()
    assert command("report", *saved, "--row", 1, "--out", saved[0])[0] == 2
    assert saved[0].read_bytes() == before
