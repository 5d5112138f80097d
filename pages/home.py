"""What each study answers."""

import streamlit as st

from engine.charts.palette import GRADE_COLOURS, GRADE_INKS
from engine.grades import LETTERS
from engine.i18n import t
from engine.studies import studies


def page() -> None:
    st.title(t("Turn the dials. Watch the risk."), anchor=False)
    grades = zip(LETTERS, GRADE_COLOURS, GRADE_INKS, strict=True)
    bands = "".join(f'<span style="background:{colour};color:{ink}">{letter}</span>' for letter, colour, ink in grades)
    st.html(f'<div class="rd-legend" aria-hidden="true">{bands}</div>')
    st.markdown(
        t(
            "Pick a case, move its indicators and see its grade change. Then ask why, what would earn a better grade, and how far the model can be trusted."
        )
    )
    cards = [(study.key, str(study.title), str(study.question), str(study.method)) for study in studies()]
    cards += [
        (
            "optimizer-lab",
            t("Optimizer lab"),
            t("Which PSO or GA settings train a network best, at an equal budget?"),
            t("Many seeds, live curves and a paired test"),
        ),
        (
            "workshop",
            t("Workshop"),
            t("What does the room think? Share the dials with every phone, and run a live Delphi round."),
            t("Works without the internet"),
        ),
    ]
    with st.container(key="cards"):
        for key, title, question, method in cards:
            with st.container(border=True, gap="xsmall", height="stretch"):
                st.page_link(
                    st.session_state["pages"][key],
                    label=f"**{title}**",
                    icon=":material/arrow_forward:",
                    icon_position="right",
                )
                st.markdown(question)
                st.caption(method)
    st.caption(
        t(
            "Each study opens on simulated data, marked as such. Its Data tab takes your own spreadsheet, or fetches a public table. Nothing leaves this machine."
        )
    )
