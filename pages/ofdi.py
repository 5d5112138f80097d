"""Outward direct investment."""

from .methods.ofdi_contest import CONTEST, ga_settings
from .methods.ofdi_hosts import HOSTS
from .methods.ofdi_zones import ZONES
from .parts.explorer import explore
from .parts.view import View


def training_settings(view: View) -> None:
    ga_settings(view, with_backpropagation=view.settings.recipe == "published")


def page() -> None:
    explore("ofdi", tabs=[ZONES, CONTEST, HOSTS], controls=training_settings)
