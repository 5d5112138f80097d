"""The Delphi workbench: rounds of ratings to edit or upload, and the indicators that they keep."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import streamlit as st

from engine.analysis.delphi import CV_LIMIT, Round, ratings_from, read_ratings, summarise
from engine.analysis.inspection_inputs import candidates, input_columns, recognise
from engine.charts.delphi import delphi_chart
from engine.errors import InputError
from engine.i18n import Text, listing, t
from engine.studies.inspection import as_chosen
from engine.tables.simulate.inspection import delphi_rounds
from engine.tables.spec import Spec
from engine.tables.write import to_excel_csv

from ..parts.address import SIMULATED
from ..parts.view import View
from ..parts.widgets import chart, plain

_NAME = "indicator"
_FIRST_RATERS = 5


@dataclass
class Sheet:
    """One round. The editor keeps its edits apart from `start`, and loses them when it leaves the screen."""

    start: pd.DataFrame
    latest: pd.DataFrame
    simulated: bool = False
    notes: tuple[Text, ...] = ()  # on how its file was read
    version: int = 0


@dataclass
class Bench:
    sheets: list[Sheet]
    problem: str = ""


def _sheet(names: list[str], ratings: object, simulated: bool = False) -> Sheet:
    frame = pd.DataFrame(np.asarray(ratings, float)).rename(columns=lambda place: str(place + 1))
    frame.insert(0, _NAME, names)
    return Sheet(frame, frame, simulated)


def _blank(names: list[str], raters: int) -> Sheet:
    return _sheet(names, np.full((len(names), raters), np.nan))


def _bench(view: View, spec: Spec) -> Bench:
    key = f"delphi:{view.source}"
    if key not in st.session_state:
        if view.source == SIMULATED:
            sheets = [_sheet(list(rated), list(rated.values()), simulated=True) for rated in delphi_rounds()]
        else:
            sheets = [_blank(list(candidates(spec)), _FIRST_RATERS)]
        st.session_state[key] = Bench(sheets)
    bench: Bench = st.session_state[key]
    return bench


def render(view: View) -> None:
    spec = as_chosen(view.dataset, view.loaded.settings).spec
    bench, labels = _bench(view, spec), {first: str(found.name) for first, found in candidates(spec).items()}
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        rounds = range(len(bench.sheets))
        place = st.pills(
            t("Round"),
            rounds,
            default=rounds[-1],
            format_func=lambda place: str(place + 1),
            required=True,
            key=f"delphi-round:{view.source}:{len(rounds)}",
        )
        limit = st.slider(
            t("Drop an indicator when its CV reaches"),
            0.05,
            0.6,
            CV_LIMIT,
            0.01,
            key="delphi-limit",
            persist_state="session",
        )
        _upload(bench, spec)
    if bench.problem:
        st.error(plain(bench.problem))
    sheet, result = bench.sheets[place], st.container()
    hint = t("Ratings: a row per indicator and a column per rater. Edit any cell.")
    st.caption(plain(" ".join(map(str, [hint, *sheet.notes]))))
    _editor(sheet, f"delphi-sheet:{view.source}:{place}:{id(sheet)}", labels)
    rated = sheet.latest.dropna(subset=_NAME)
    with st.container(horizontal=True):
        st.button(t("Add a rater"), icon=":material/person_add:", on_click=_add_rater, args=(sheet,))
        download = rated.assign(**{_NAME: [labels.get(name, name) for name in rated[_NAME]]})
        download = download.rename(
            columns=lambda name: t("Indicator") if name == _NAME else t("Rater {name}", name=name)
        )
        st.download_button(
            t("Download the ratings"),
            to_excel_csv(download),
            f"{'simulated-' * sheet.simulated}delphi-{place + 1}.csv",
            "text/csv",
            on_click="ignore",
        )
        next_round = st.container(width="content")
    if rated.drop(columns=_NAME).isna().all(axis=None):
        result.info(
            t(
                "Enter ratings below or upload a round. The indicators that the raters agree on become the network's inputs."
            )
        )
        return
    with result:
        try:
            ratings = ratings_from(rated.assign(**{_NAME: rated[_NAME].astype(str)}))
            found = summarise(ratings.names, ratings.values, limit)
        except InputError as error:
            st.error(plain(error))
            return
        st.markdown(plain(found.verdict()) + (f" :orange-badge[{t('Simulated ratings')}]" if sheet.simulated else ""))
        chart(delphi_chart(replace(found, names=tuple(labels.get(name, name) for name in found.names))))
        _adopt(view, spec, found, labels)
    following = _blank(found.kept_names, sheet.latest.shape[1] - 1)
    explained = t("Start a round with the indicators that this one keeps.")
    next_round.button(
        t("Next round"), help=explained, disabled=not found.kept_names, on_click=bench.sheets.append, args=(following,)
    )


def _editor(sheet: Sheet, key: str, labels: dict[str, str]) -> None:
    key = f"{key}:{sheet.version}"
    if key not in st.session_state:
        sheet.start = sheet.latest.reset_index(drop=True)
    options = list(dict.fromkeys([*labels, *sheet.start[_NAME].dropna()]))
    names = st.column_config.SelectboxColumn(
        t("Indicator"),
        options=options,
        format_func=lambda name: labels.get(str(name), str(name)),
        pinned=True,
        width=190,
    )
    raters = {name: st.column_config.NumberColumn(width=48, min_value=0) for name in sheet.start.columns[1:]}
    sheet.latest = st.data_editor(
        sheet.start,
        key=key,
        num_rows="dynamic",
        hide_index=True,
        row_height=28,
        placeholder="",
        column_config={_NAME: names, **raters},
    )


def _add_rater(sheet: Sheet) -> None:
    sheet.latest = sheet.latest.assign(**{str(sheet.latest.shape[1]): np.nan})
    sheet.version += 1


def _upload(bench: Bench, spec: Spec) -> None:
    def add() -> None:
        bench.problem = ""
        if (file := st.session_state["delphi-file"]) is None:
            return
        try:
            ratings = read_ratings(file.getvalue(), file.name, st.session_state["delphi-experts-in-rows"])
        except InputError as error:
            bench.problem = str(error)
            return
        untouched = [sheet for sheet in bench.sheets if sheet.latest.drop(columns=_NAME).isna().all(axis=None)]
        bench.sheets = [sheet for sheet in bench.sheets if not any(sheet is blank for blank in untouched)]
        bench.sheets.append(replace(_sheet(recognise(ratings.names, spec), ratings.values), notes=ratings.notes))

    with st.popover(t("Upload a round"), icon=":material/upload:"), st.form("delphi-upload", border=False):
        layouts = {False: t("An indicator"), True: t("An expert")}
        st.radio(
            t("Each row is"),
            list(layouts),
            format_func=layouts.__getitem__,
            key="delphi-experts-in-rows",
            horizontal=True,
        )
        st.file_uploader(t("Ratings, with names in the first column"), key="delphi-file")
        st.form_submit_button(t("Add as a new round"), type="primary", on_click=add)


def _adopt(view: View, spec: Spec, found: Round, labels: dict[str, str]) -> None:
    columns = input_columns(found.kept_names, spec)
    count = sum(name in labels for name in found.kept_names)
    if strangers := [name for name in found.kept_names if name not in labels]:
        st.warning(
            plain(
                t(
                    "Kept, but not in the table, so the network cannot use them: {names}. Pick their indicators below.",
                    names=listing(strangers),
                )
            )
        )
    if set(columns) == set(view.spec.columns):
        st.caption(t("The {count} kept indicators are the network's inputs.", count=count))
    elif columns and st.button(t("Train on the {count} kept indicators", count=count), type="primary"):
        view.configure(inputs=columns)
