"""Project finance risk."""

from engine.i18n import t

from .methods.network_steps import descent_settings
from .methods.project_finance import METHOD
from .parts.explorer import explore
from .parts.view import View
from .parts.widgets import setting_slider


def network_settings(view: View) -> None:
    if box := descent_settings(view):
        with box:
            explained = t("Training stops after this many steps without a new low in the error on rows set aside.")
            setting_slider(view, "patience", t("Patience"), 10, 1_000, 10, explained)


def page() -> None:
    explore("project-finance", tabs=[METHOD], controls=network_settings)
