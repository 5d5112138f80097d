"""What surrounds every page: the navigation, the language and the shared style."""

from collections.abc import Callable
from importlib import import_module
from pathlib import Path

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from engine import i18n
from engine.i18n import t
from engine.studies import studies

from .gate import guest_page

_STYLE = Path(__file__).with_name("page.css")


def _session_language() -> str:
    code = st.session_state.get("lang") if get_script_run_ctx(suppress_warning=True) else None
    return code if code in i18n.LANGUAGES else "en"


i18n.follow(_session_language)


def _page(name: str) -> Callable[[], None]:
    def run() -> None:
        import_module(f"pages.{name.replace('-', '_')}").page()  # loaded on the first visit

    return run


def show() -> None:
    st.set_page_config(layout="wide")
    st.html(_STYLE)
    _language_switch()
    if only := guest_page():
        st.navigation([st.Page(only, title="RiskDial")], position="hidden").run()
        return
    titles = {study.key: str(study.title) for study in studies()} | {
        "optimizer-lab": t("Optimizer lab"),
        "workshop": t("Workshop"),
    }
    pages = {"home": st.Page(_page("home"), title="RiskDial", default=True)}
    pages |= {name: st.Page(_page(name), title=title, url_path=name) for name, title in titles.items()}
    page = st.navigation(list(pages.values()), position="top")
    st.session_state.update(pages=pages, arriving=st.session_state.get("page") != page.url_path, page=page.url_path)
    page.run()


def _language_switch() -> None:
    usual = "zh" if (st.context.locale or "").startswith("zh") else "en"
    # The widget reads its label from the URL; someone who types the address will write the code.
    if "lang" not in st.session_state and (linked := st.query_params.get("lang")) in i18n.LANGUAGES:
        st.session_state["lang"] = linked
    with st.container(key="language"):
        st.segmented_control(
            "Language / 语言",
            list(i18n.LANGUAGES),
            default=usual,
            format_func=i18n.LANGUAGES.__getitem__,
            key="lang",
            required=True,
            bind="query-params",
            label_visibility="collapsed",
        )
