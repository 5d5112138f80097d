"""The tables that a page can run on, by the id that its URL carries."""

import streamlit as st

from engine.errors import InputError
from engine.i18n import t
from engine.tables.dataset import Dataset, simulated
from engine.tables.public import PUBLIC_STUDIES, is_downloaded, public_dataset, public_spec

from .address import SIMULATED
from .visitor import is_local, workspace

PUBLIC = "public"

_simulated = st.cache_resource(show_spinner=False)(simulated)
_public = st.cache_resource(show_spinner=False)(public_dataset)


def open_source(study: str, source: str) -> Dataset:
    if source == SIMULATED:
        return _simulated(study)
    if source != PUBLIC:
        return workspace().open_table(source)
    if not is_downloaded(study):  # following a link must never start a download
        raise InputError("The public table is not on this machine yet. Choose it in the Data tab to download it.")
    return _public(study)


def source_choices(study: str, *, downloadable: bool = False) -> dict[str, str]:
    """What this visitor may choose from, by id. Only the person at the machine may download."""
    names = {SIMULATED: str(_simulated(study).spec.source.title)}
    if study in PUBLIC_STUDIES and is_downloaded(study):
        names[PUBLIC] = t("Public: {title}", title=public_spec(study).source.title)
    elif study in PUBLIC_STUDIES and downloadable and is_local():
        names[PUBLIC] = t("Public, to download: {title}", title=public_spec(study).source.title)
    return names | {table.id: table.name for table in workspace().tables(study)}
