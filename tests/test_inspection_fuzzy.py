import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.inspection import control_system
from engine.errors import InputError
from engine.features.mamdani import RuleBase
from engine.features.mamdani_stage import Surface
from engine.training import parse_settings

EDITED = RuleBase(
    batches=((0, 0, 4, 12), (2, 10, 15, 40), (20, 35, 60, 60)),
    risk=((0, 0, 0.2, 0.3), (0.1, 0.3, 0.3, 0.6), (0.3, 0.5, 0.55, 0.7), (0.5, 0.6, 0.8, 0.85), (0.7, 0.95, 1, 1)),
    rules=("CAEBD", "EDCBA", "AACEE"),
)
rule_rows = st.tuples(*[st.text("ABCDE", min_size=5, max_size=5)] * 3)


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("rules", [RuleBase(), EDITED])
def test_inference_matches_scikit_fuzzy_control(rules):
    rng, simulation = np.random.default_rng(0), control_system(rules)
    batches, share = np.r_[0, 0, 500, rng.uniform(0, 40, 60)], np.r_[0, 100, 100, rng.uniform(0, 100, 60)]
    simulation.inputs({"batches": batches, "share": share})
    simulation.compute()
    np.testing.assert_allclose(rules.infer(batches, share), simulation.output["risk"], atol=1e-4)


def test_many_batches_with_a_fairly_low_share_are_grade_b():
    risks = RuleBase().infer(np.full(3, 80), np.array([8, 13, 20]))
    assert ((risks > 0.2) & (risks < 0.4)).all()


@given(rule_rows)
def test_the_guarded_surface_never_falls_whatever_the_rules(rows):
    surface, share = Surface.rising(RuleBase(rules=rows)), np.linspace(-5, 105, 223)
    for batches in (0, 0.4, 2, 7.7, 33, 900):
        assert np.diff(surface.infer(np.full(len(share), batches), share)).min() > -1e-12


def test_the_guarded_surface_stays_close_to_orderly_rules():
    rng, rules = np.random.default_rng(1), RuleBase()
    batches, share = rng.integers(0, 80, 2_000), rng.uniform(0, 100, 2_000)
    assert np.abs(Surface.rising(rules).infer(batches, share) - rules.infer(batches, share)).max() < 0.02


@given(st.tuples(*[st.text("ABCDE" * 4 + "-", min_size=5, max_size=5)] * 3), st.integers(0, 999))
def test_a_gap_is_named_exactly_when_some_history_fires_no_rule(rows, seed):
    nudges = np.random.default_rng(seed).integers(-6, 7, (5, 4)) * (seed % 2)
    rules = RuleBase(rules=rows, share=np.sort(np.clip(np.array(RuleBase().share) + nudges, 0, 100)).tolist())
    silent = np.isnan(rules.surface(np.array([0, 1.5, 3, 4, 5, 12, 20, 50]), np.arange(0, 100.5, 0.5)))
    assert bool(rules.gaps()) == silent.any()


def test_gaps_say_where_they_are():
    holed = RuleBase(batches=((0, 0, 0, 3), (0, 3, 5, 8), (12, 20, 50, 50)), rules=("BBBCD", "ABCDE", "ABC-E"))
    assert [gap.en for gap in holed.gaps()] == [
        "No trapezoid covers 8–12 batches.",
        "There is no rule for batches “Many” with failure share “High”.",
    ]


@pytest.mark.parametrize(
    "fuzzy",
    [
        {"rules": ["ABCDE", "ABCDF", "ABCDE"]},
        {"batches": [[0, 5, 3, 8]] * 3},
        {"share": [[0, 5, 8, 120]] * 5},
        {"risk": [[0.5, 0.5, 0.5, 0.501]] * 5},
    ],
)
def test_a_malformed_rule_base_is_refused(fuzzy):
    with pytest.raises(InputError, match="fuzzy"):
        parse_settings("inspection", {"fuzzy": fuzzy})
