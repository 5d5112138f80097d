"""A result in plain words."""

import numpy as np

from ..display import gap_text, score_text
from ..grades import LETTERS
from ..i18n import listing, t
from ..model import Model
from ..records import Floats
from .attribution import contributions


def result_sentence(model: Model, base: Floats, values: Floats) -> str:
    """The grade, the change from the base case (or, with no change, from a typical case) and the main driver."""
    changed = bool((values != base).any())
    start = base if changed else model.profile.typical
    before, now = model.predict(np.stack([start, values]))
    words = {"grade": model.grades.letter(now), "other": t("the base case") if changed else t("a typical case")}
    if score_text(model.spec, before) == score_text(model.spec, now) and model.grades.of(before) == model.grades.of(
        now
    ):
        return t("Grade {grade}, level with {other}.", **words)
    if changed and model.grades.of(before) != model.grades.of(now):
        words["other"] = t("the base case (grade {grade})", grade=LETTERS[int(model.grades.of(before))])
    driver = model.spec.indicators[int(np.argmax(contributions(model, start, values) * np.sign(now - before)))]
    words |= {"gap": gap_text(model.spec, now - before), "driver": str(driver.name)}
    if now > before:
        return t("Grade {grade}, {gap} above {other}, driven most by “{driver}”.", **words)
    return t("Grade {grade}, {gap} below {other}, driven most by “{driver}”.", **words)


def flat_notice(model: Model) -> str:
    """Why there is nothing to explain or to plan, or "" for a model that tells cases apart."""
    if not model.flat:
        return ""
    return t(
        "The model found no pattern in this table, so it gives every case the same score, {score}. More rows or other indicators may help, and a direction that the data contradicts can be the cause.",
        score=score_text(model.spec, model.predict(model.profile.typical)[0]),
    )


def unfamiliar_notice(model: Model, values: Floats) -> str:
    """Why the model may not know a case like this, or "" if it is like the training rows."""
    outside = [model.spec.indicators[position].name for position in np.flatnonzero(model.profile.outside(values))]
    if outside:
        names = (
            listing(outside)
            if len(outside) < 3
            else t("{name} and {count} more", name=outside[0], count=len(outside) - 1)
        )
        return t("Outside the training data: {names}. The score is a guess here.", names=names)
    if model.profile.odd_combination(values[None])[0]:
        return t("This combination of values is unlike the training data, so trust the score less.")
    return ""
