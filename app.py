"""RiskDial: `streamlit run app.py`."""

import streamlit as st

from pages.parts import lifespan
from pages.parts.gate import MIDDLEWARE


def main() -> None:
    lifespan.wait_until_loaded()
    from pages.parts import shell  # its components can register only once the server runs

    shell.show()


app = st.App(main, middleware=MIDDLEWARE, lifespan=lifespan.running)
