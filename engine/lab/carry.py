"""A contender as the settings of a study's own page."""

from typing import Any

from ..optimizers.run import GRADIENT_COST, Method
from ..studies import study
from .methods import parts, settings_of


def study_settings(key: str, method: Method, evaluations: int) -> dict[str, Any]:
    """Empty where the study does not train with this method, or with either stage of it."""
    fields, share = study(key).settings.model_fields, settings_of(method).get("share", 1.0)
    found: dict[str, Any] = {}
    for stage, budget in zip(list(parts(method).values()) or [method], (share, 1 - share), strict=False):
        own, spent = settings_of(stage), budget * evaluations
        if stage.kind in ("pso", "ga") and stage.kind in fields:
            found[stage.kind] = stage.model_dump(mode="json")
            found["iterations" if stage.kind == "pso" else "generations"] = round(spent / own["population"])
        elif stage.kind == "bp" and fields.keys() & {"bp", "rate"}:
            if "bp" in fields or own["rule"] == "plain":  # a rate for Adam would mean nothing to plain steps
                found |= {
                    "bp": stage.model_dump(mode="json"),
                    "rate": own["rate"],
                    "steps": round(spent / GRADIENT_COST),
                }
        elif stage.kind == "lm":
            found["damping"] = own["damping"]
    allowed = {name: _within(value, fields[name].metadata) for name, value in found.items() if name in fields}
    return allowed and allowed | {"recipe": "published"}


def _within(value: Any, limits: list[Any]) -> Any:
    for limit in limits:
        value = min(max(value, getattr(limit, "ge", value)), getattr(limit, "le", value))
    return value
