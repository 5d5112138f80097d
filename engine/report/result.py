"""The top of the report: the grade, and the score with its interval on a ruler of the five grades."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ..analysis.summary import flat_notice, result_sentence, unfamiliar_notice
from ..charts.palette import GRADE_COLOURS, GRADE_INKS
from ..display import score_text, with_unit
from ..grades import LETTERS
from ..i18n import t
from ..model import Model
from ..records import Floats
from ..scenario import Scenario


@dataclass(frozen=True)
class Band:
    letter: str
    name: str
    action: str
    colour: str
    ink: str


@dataclass(frozen=True)
class Result:
    grade: Band
    target: str
    score: str
    interval: str
    sentence: str
    warnings: list[str]
    bands: list[Band]  # from low scores to high ones
    cuts: list[str]
    marks: dict[str, float]  # per cent along the ruler
    key: str

    @classmethod
    def of(cls, model: Model, scenario: Scenario) -> Self:
        spec, base, values = model.spec, np.array(scenario.base), scenario.values(model.spec)
        before, score = model.predict(np.stack([base, values]))
        (low,), (high,) = model.interval(np.array([score]))
        bands = [
            Band(letter, str(grade.name), str(grade.action), colour, ink)
            for letter, grade, colour, ink in zip(LETTERS, model.grades.names, GRADE_COLOURS, GRADE_INKS, strict=True)
        ]
        marks, key, interval = {"score": score}, [t("Solid dot: the score.")], ""
        if model.validation:
            marks |= {"low": low, "high": high}
            key.append(t("Line: the 90% interval."))
            interval = t("90% interval: {low} to {high}", low=score_text(spec, low), high=score_text(spec, high))
        if scenario.changes:
            marks["base"] = before
            key.append(t("Ring: the base case."))
        warnings = [
            flat_notice(model),
            unfamiliar_notice(model, values),
            "" if model.validation else t("Unvalidated: no outcomes were available."),
            t(
                "The model learned from simulated data, so this report shows the method and says nothing about real cases."
            )
            if spec.source.simulated
            else "",
        ]
        return cls(
            grade=bands[int(model.grades.of(score))],
            target=str(spec.target.name),
            score=with_unit(score_text(spec, score), str(spec.target.unit)),
            interval=interval,
            sentence=result_sentence(model, base, values),
            warnings=list(filter(None, warnings)),
            bands=bands[::-1] if model.grades.high_is_best else bands,
            cuts=[score_text(spec, cut) for cut in model.grades.cuts],
            marks=dict(zip(marks, ruler_places(model, np.array(list(marks.values()))).round(2).tolist(), strict=True)),
            key=" ".join(key),
        )


def ruler_places(model: Model, scores: Floats) -> Floats:
    """Per cent along five bands of equal length. The outer two are as wide as their neighbours, or hold the scores."""
    link = model.predictor.link
    cuts, scores = link.learned(np.array(model.grades.cuts)), link.learned(scores)
    first, last = min(2 * cuts[0] - cuts[1], scores.min()), max(2 * cuts[3] - cuts[2], scores.max())
    return np.asarray(np.interp(scores, [first, *cuts, last], np.linspace(0, 100, 6)))
