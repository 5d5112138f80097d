"""The Watch tab: a swarm and a population, step by step. The browser only draws frames that the engine computed."""

import base64
from functools import cache
from pathlib import Path

import numpy as np
import streamlit as st

from engine.charts.palette import SERIES
from engine.i18n import t
from engine.lab.flight import flight, on_unit_square, relief
from engine.lab.landscapes import FUNCTIONS, Landscape
from engine.lab.methods import TITLES, describe, parse_method, parts
from engine.lab.tables import error_text

from .state import Lab

_FOLDER = Path(__file__).parent
_player = st.components.v2.component(
    "riskdial_flight", css=(_FOLDER / "player.css").read_text("utf-8"), js=(_FOLDER / "player.js").read_text("utf-8")
)


def watch_tab(lab: Lab) -> None:
    titles = {name: str(function.title) for name, function in FUNCTIONS.items()}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.segmented_control(
            t("Test function"),
            list(titles),
            default=next(iter(titles)) if lab.is_study else lab.plan.on,
            format_func=titles.__getitem__,
            required=True,
            key=f"lab:function:{lab.plan.on}",
        )
        seed = st.number_input(t("Seed"), 0, 9_999, key="lab:film-seed", width=130)
    landscape, function = Landscape(name=name), FUNCTIONS[name]
    _player(
        key="lab:player",
        data={
            "relief": _relief(name),
            "reach": function.reach,
            "minima": on_unit_square(landscape, np.array(function.minima)).tolist(),
            "panels": [_panel(lab, kind, landscape, seed) for kind in ("pso", "ga")],
            "words": {
                "play": t("Play"),
                "pause": t("Pause"),
                "step": t("Next step"),
                "restart": t("Restart"),
                "position": t("Step shown"),
            },
        },
    )
    legend = t(
        "Darker ground is lower. A cross marks a true minimum, and a ring the best point so far. Particles fly and leave trails; a GA's children simply appear."
    )
    st.caption(f"{function.lesson} {legend}")


@cache
def _relief(name: str) -> str:
    return base64.b64encode((255 * relief(Landscape(name=name))).round().astype(np.uint8).tobytes()).decode()


def _panel(lab: Lab, kind: str, landscape: Landscape, seed: int) -> dict[str, object]:
    """Of the chosen contender if it uses this method, or else of the first that does."""
    title, method, colour = str(TITLES[kind]), parse_method(kind), SERIES[kind == "ga"]
    for place in (lab.chosen, *range(len(lab.plan.methods))):
        contender = lab.plan.methods[place]
        if (stage := parts(contender).get(kind, contender)).kind == kind:
            title, method, colour = lab.plan.names()[place], stage, SERIES[place]
            break
    frames = [
        {
            "points": frame.points,
            "best": frame.best,
            "caption": t(
                "Step {step} · {count} evaluations · best {value}",
                step=step,
                count=f"{frame.evaluations:,}",
                value=error_text(frame.error),
            ),
        }
        for step, frame in enumerate(flight(landscape, method, seed))
    ]
    return {"title": title, "settings": describe(method), "colour": colour, "flies": kind == "pso", "frames": frames}
