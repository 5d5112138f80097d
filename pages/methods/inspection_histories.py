"""Whose track records are counted, what each one tells, and the class of goods."""

import pandas as pd
import streamlit as st

from engine.analysis.inspection_inputs import HistoryUse, history_uses
from engine.display import number
from engine.features.histories import Key, history_columns, history_name
from engine.i18n import Text, t
from engine.studies.inspection import as_chosen
from engine.studies.inspection_log import goods_on_offer
from engine.tables.dataset import Dataset

from ..parts.view import View
from ..parts.widgets import plain, setting_widget


@st.cache_resource(max_entries=16, show_spinner=False)
def _classes(digest: str, column: str, _log: Dataset) -> dict[str, tuple[Text, int]]:
    return goods_on_offer(_log)


@st.cache_resource(max_entries=16, show_spinner=False)
def _uses(model_id: str, _view: View) -> dict[Key, HistoryUse]:
    return history_uses(_view.table, _view.loaded.settings.fuzzy)


def goods_picker(view: View) -> None:
    log = as_chosen(view.dataset, view.settings)
    if classes := _classes(view.dataset.digest, log.spec.goods_column, log):
        labels = {"": t("All classes of goods")} | {
            key: f"{name} ({count:,})" for key, (name, count) in classes.items()
        }
        options = {"format_func": labels.get, "label_visibility": "collapsed", "width": 200}
        setting_widget(view, "goods", st.selectbox, t("Class of goods"), list(labels), **options)


def render(view: View) -> None:
    spec = as_chosen(view.dataset, view.loaded.settings).spec
    st.markdown(
        t(
            "A history counts the batches inspected on strictly earlier days, and the share of them that failed. The model carries these counts, so it can score new declarations."
        )
    )
    if uses := _uses(view.model.id, view):
        case = view.table.frame.iloc[view.row or 0]
        shown = {
            plain(history_name(spec, key)): {
                t("This case"): plain(" · ".join(str(cell) for cell in case[list(key)].dropna()) or "–"),
                t("Rows with no history"): f"{use.unseen:.1%}",
                t("Median batches"): number(use.batches),
                t("AUC alone"): f"{use.auc:.2f}",
            }
            for key, use in uses.items()
        }
        st.table(pd.DataFrame(shown).T.rename_axis(t("History")), border="horizontal")
        st.caption(
            t(
                "AUC alone is the chance that a failed batch had the riskier history: 0.5 is no better than a coin. An unseen key starts from the overall failure share."
            )
        )
    if not spec.time_column:
        st.info(t("Histories need to know each row's day. Name the date column in the Data tab."))
    columns = [str(column) for column in view.dataset.frame if column not in (spec.target.column, spec.time_column)]
    names = {column: str(history_name(spec, (column,))) for column in columns}
    names |= {item.column: str(item.name) for item in spec.indicators if item.column in names}
    with st.form("histories"):
        keys = st.multiselect(
            t("Histories to count"),
            spec.histories,
            spec.histories,
            format_func=lambda key: str(history_name(spec, key)),
            placeholder=t("None"),
            disabled=not spec.histories,
        )
        left, right = st.columns([3, 2])
        added = left.multiselect(
            t("Add a history by"),
            columns,
            format_func=names.__getitem__,
            placeholder=t("One column, or several for a pathway"),
            disabled=not spec.time_column,
            key=f"added-history:{view.model.id}",
        )
        goods = right.selectbox(
            t("Classes of goods come from"),
            columns,
            columns.index(spec.goods_column) if spec.goods_column in columns else None,
            format_func=names.__getitem__,
            placeholder=t("None"),
            help=t("Tariff codes are grouped by chapter."),
        )
        if st.form_submit_button(t("Apply"), type="primary"):
            _apply(view, spec.histories, [*keys, *([tuple(added)] if added else [])], goods or "")


def _apply(view: View, before: tuple[Key, ...], keys: list[Key], goods_column: str) -> None:
    settings, given = view.loaded.settings, view.dataset.spec
    after = tuple(dict.fromkeys(keys))
    gone = {column for key in before if key not in after for column in history_columns(key)}
    new = [column for key in after if key not in before for column in history_columns(key)]
    view.configure(
        histories=None if after == given.histories else after,
        inputs=settings.inputs and [column for column in (*settings.inputs, *new) if column not in gone],
        goods_column="" if goods_column == given.goods_column else goods_column,
        goods=settings.goods if goods_column == view.spec.goods_column else "",
    )
