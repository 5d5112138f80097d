"""Every view of the three tabs, on models that the shipped studies do not cover."""

import numpy as np
import pytest
from streamlit.testing.v1 import AppTest

from engine.cases import Cases
from engine.predictor import Link
from engine.tables.spec import Indicator

from .toy_models import MIXED, bumpy, linear, numbers

MARKUP = Indicator(column="a.b[0]", label="<img src=x> **bold**", kind="category", levels=("<b>", 'it\'s "so"', "\\"))
MODELS = {
    "mixed": lambda: bumpy(better="high"),
    "one indicator": lambda: bumpy(indicators=numbers(1), link=Link(kind="log")),
    "markup in names": lambda: bumpy(better="neither", indicators=(MARKUP, MIXED[3])),
}


def tab_page(name, cases):
    from importlib import import_module

    import streamlit as st

    from pages.parts.loaded import Loaded
    from pages.parts.view import View

    if "view" not in st.session_state:
        view = st.session_state["view"] = View("supply-chain")
        view._loaded = Loaded(cases.model, view.settings, None, None, cases)
        view.row, view.scenario = 0, cases.scenario(0)
        view.set_values(cases.values[-1])
    import_module(f"pages.tabs.{name}").TAB.render(st.session_state["view"])


def run(name, model, values):
    cases = Cases(model, [f"<i>{row}</i>" for row in range(len(values))], values)
    app = AppTest.from_function(tab_page, args=(name, cases), default_timeout=120).run()
    assert not app.exception
    return app


@pytest.mark.parametrize("kind", MODELS)
@pytest.mark.parametrize("name", ["why", "reach", "stress"])
def test_every_view_draws_and_keeps_names_as_text(name, kind):
    app = run(name, *MODELS[kind]())
    if name != "why":
        app.multiselect[-1].set_value(app.session_state["view"].spec.columns).run()
    for label in app.segmented_control[0].options:
        app.segmented_control[0].set_value(label).run()
        assert not app.exception, label
        assert not app.warning
        html = "".join(element.proto.body for element in app.get("html"))
        assert "<img" not in html
        assert "<i>" not in html


def test_a_range_and_a_direction_bind_the_plans():
    model, _ = linear([4, 1])
    app = run("reach", model, np.zeros((1, 2)))
    app.segmented_control[0].set_value("A").run()
    app.multiselect[1].set_value(["x0"]).run()
    app.select_slider[0].set_range(-1.0, 10.0).run()
    app.button(key="apply-1").click().run()
    assert app.session_state["view"].scenario.changes["x0"] == -1
    app.selectbox[0].set_value("up").run()
    app.button(key="apply-1").click().run()
    view = app.session_state["view"]
    assert list(view.scenario.changes) == ["x1"]
    assert model.grades.letter(view.score) == "A"


@pytest.mark.parametrize("name", ["overview", "why", "reach", "stress"])
def test_a_model_that_learned_nothing_says_so_instead_of_charting_rounding_error(name):
    model, values = bumpy(indicators=numbers(2))
    assert not run(name, model, values).info
    app = run(name, model.but(flat=True), values)
    assert "found no pattern" in app.info[0].value
    assert not app.get("vega_lite_chart")
    assert not app.button
