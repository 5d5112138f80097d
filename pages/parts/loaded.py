"""A model with its table, ready to explore and shared by everyone who looks at it."""

from dataclasses import dataclass, replace
from typing import Any

import streamlit as st

from engine.cases import Cases
from engine.model import Model
from engine.tables.dataset import Dataset
from engine.training import parse_settings, prepare


@dataclass(frozen=True, eq=False)
class Loaded:
    model: Model
    settings: Any
    dataset: Dataset  # as given
    table: Dataset  # as the study prepared it
    cases: Cases


def load(model: Model, dataset: Dataset) -> Loaded:
    return _load(model.id, dataset.digest, model, dataset)


@st.cache_resource(max_entries=16, show_spinner=False)
def _load(model_id: str, digest: str, _model: Model, _dataset: Dataset) -> Loaded:
    settings = parse_settings(_model.study, _model.settings)
    table = replace(prepare(_model.study, _dataset, settings), spec=_model.spec)
    return Loaded(_model, settings, _dataset, table, Cases.of(_model, table.frame))
