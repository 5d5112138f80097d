"""Methods as people name them: `pso:population=40,w=0.5` on the command line and in links, titles, and presets."""

from typing import Any

from pydantic import TypeAdapter, ValidationError

from ..errors import InputError, first_problem
from ..i18n import listing, msg, t
from ..optimizers.run import AnyMethod, Method
from .knobs import KNOBS

_ANY_METHOD: TypeAdapter[Method] = TypeAdapter(AnyMethod)

TITLES = {
    "pso": msg("PSO"),
    "ga": msg("GA"),
    "bp": msg("Backpropagation"),
    "lm": msg("Levenberg-Marquardt"),
    "pso-bp": msg("PSO-BP"),
    "ga-bp": msg("GA-BP"),
    "random": msg("Random search"),
}

# A paper's preset holds what the paper states; the rest are this project's defaults.
PRESETS = {
    "pso": msg("PSO of the supply-chain paper"),
    "ga-bp": msg("GA-BP of the OFDI paper"),
    "lm": msg("Levenberg-Marquardt of the inspection paper"),
    "bp": msg("Gradient descent of the site and finance papers"),
    "pso:w=0.73,c1=1.5,c2=1.5": msg("PSO with constriction"),
    "pso:w=0.9,schedule=linear,c1=2,c2=2,clamp=0.2": msg("PSO with falling inertia"),
    "pso:w=1.1,c1=3,c2=3": msg("An unstable swarm"),
    "ga": msg("A real-coded GA"),
    "bp:rate=0.02,rule=adam": msg("Backpropagation with Adam"),
    "pso-bp": msg("PSO, then backpropagation"),
    "random": msg("Random search, the floor"),
}


def parts(method: Method) -> dict[str, Method]:
    """The two stages of a hybrid, under their kinds; otherwise nothing."""
    return {name: value for name, value in method if isinstance(value, Method)}


def settings_of(method: Method) -> dict[str, Any]:
    """All settings under flat names, those of a hybrid's stages included."""
    settings: dict[str, Any] = {}
    for name, value in method:
        if name != "kind":
            settings |= settings_of(value) if isinstance(value, Method) else {name: value}
    return settings


def active_settings(method: Method) -> dict[str, Any]:
    """The settings that have an effect, given the others, in the order of the controls."""
    settings = settings_of(method)
    idle = {
        "w_end": settings.get("schedule") == "constant",
        "momentum": settings.get("rule") == "adam",
        "population": method.kind == "random",
    }
    return {name: settings[name] for name in KNOBS if name in settings and not idle.get(name)}


def changed(method: Method, /, **settings: Any) -> Method:
    if unknown := sorted(settings.keys() - settings_of(method).keys()):
        raise InputError(
            "{method} has no setting “{name}”. Choose from: {known}.",
            method=method.kind,
            name=unknown[0],
            known=list(settings_of(method)),
        )
    stages = {
        name: changed(part, **{setting: settings.pop(setting) for setting in settings_of(part) if setting in settings})
        for name, part in parts(method).items()
    }
    try:
        return method.but(**settings, **stages)
    except ValidationError as error:
        raise InputError("A setting is not valid: {cause}", cause=first_problem(error)) from error


def parse_method(text: str) -> Method:
    kind, _, listed = (part.strip() for part in text.partition(":"))
    if kind.lower() not in TITLES:
        raise InputError("There is no method “{name}”. Choose from: {known}.", name=kind, known=list(TITLES))
    settings: dict[str, str] = {}
    for assignment in filter(str.strip, listed.split(",")):
        name, equals, value = (part.strip() for part in assignment.partition("="))
        if not equals:
            raise InputError("Write the setting “{text}” as NAME=VALUE.", text=assignment)
        if name in settings:
            raise InputError("The setting {name} is given twice.", name=name)
        settings[name] = value
    return changed(_ANY_METHOD.validate_python({"kind": kind.lower()}), **settings)


def _departures(method: Method) -> dict[str, Any]:
    defaults = settings_of(type(method).model_validate({}))
    return {name: value for name, value in settings_of(method).items() if value != defaults[name]}


def spell(method: Method) -> str:
    """The shortest text that `parse_method` reads back."""
    listed = ",".join(f"{name}={value}".removesuffix(".0") for name, value in _departures(method).items())
    return f"{method.kind}:{listed}" if listed else method.kind


def describe(method: Method) -> str:
    """In words, the settings that differ from the defaults."""
    active = active_settings(method)
    shown = {name: value for name, value in _departures(method).items() if name in active}
    return listing(f"{KNOBS[name].label} = {KNOBS[name].show(value)}" for name, value in shown.items()) or t(
        "default settings"
    )
