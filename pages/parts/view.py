"""One visitor's state on one study page: the table, the model and the scenario, kept in step with the URL."""

import contextlib
import math
from collections import deque
from collections.abc import Callable, Mapping
from typing import Any
from urllib.parse import urlencode, urljoin

import numpy as np
import pandas as pd
import streamlit as st

from engine.cases import Cases
from engine.display import score_text
from engine.errors import Cancelled, InputError
from engine.i18n import LANGUAGES, Text, language, msg
from engine.model import Model
from engine.records import Floats
from engine.scenario import Scenario
from engine.studies import study
from engine.studies.study import Study
from engine.tables.dataset import Dataset
from engine.tables.spec import Spec
from engine.training import changed_settings, fit_model, parse_settings, with_cuts
from engine.workers import Job

from .address import SIMULATED, Address, is_followed, own_part, parse_address
from .background import slot, watch, workers
from .loaded import Loaded, load
from .sources import open_source
from .visitor import workspace

_UNDO_DEPTH = 100


class View:
    """While a new model trains, everything but `settings` still describes the old one, so its dials stay live."""

    def __init__(self, key: str) -> None:
        self.study: Study[Any] = study(key)
        self.settings: Any = self.study.settings()  # the latest choice
        self.source = SIMULATED
        self.saved = ""  # the saved scenario whose model is in use
        self.has_table = True  # False for a scenario that arrived with its model alone
        self.row: int | None = None  # the base case's place in `cases`
        self.focus: int | None = None  # the indicator that moved last
        self.job: Job[Model] | None = None
        self.problem: Text | None = None  # why the last request came to nothing
        self.dirty = False  # the whole page has to be drawn again
        self.history: deque[tuple[int | None, Scenario]] = deque(maxlen=_UNDO_DEPTH)
        self.scenario: Scenario
        self.opening_row: Callable[[Loaded], int] = lambda loaded: loaded.cases.representative
        self._loaded: Loaded | None = None
        self._wanted: Address | None = Address()
        self._query: dict[str, str] | None = None  # as last read or written
        self._announce = False  # write the URL once the wanted model is there

    @property
    def ready(self) -> bool:
        return self._loaded is not None

    @property
    def loaded(self) -> Loaded:
        assert self._loaded is not None
        return self._loaded

    @property
    def model(self) -> Model:
        return self.loaded.model

    @property
    def dataset(self) -> Dataset:
        return self.loaded.dataset

    @property
    def table(self) -> Dataset:
        return self.loaded.table

    @property
    def cases(self) -> Cases:
        return self.loaded.cases

    @property
    def spec(self) -> Spec:
        return self.model.spec

    @property
    def base(self) -> Floats:
        return np.array(self.scenario.base)

    @property
    def values(self) -> Floats:
        return self.scenario.values(self.spec)

    @property
    def score(self) -> float:
        return float(self.model.predict(self.values)[0])

    def move(self, changes: Mapping[str, float]) -> None:
        """Show the base case with just these changes."""
        self._show(self.row, self.scenario.moved(self.spec, changes))

    def set_values(self, values: Floats) -> None:
        self.move(dict(zip(self.spec.columns, values.tolist(), strict=True)))

    def choose_case(self, row: int) -> None:
        """Rows count from 0 here."""
        self._show(row, self.cases.scenario(row))

    def undo(self) -> None:
        if self.history:
            self.row, self.scenario = self.history.pop()
            self.dirty = self._announce = True

    def configure(self, **changes: Any) -> None:
        """Retrain with some settings changed. A name may be a path, as in **{"pso.w": 0.7}."""
        try:
            self.settings = changed_settings(self.study.key, self.settings, changes)
        except InputError as error:
            self.problem, self.dirty = error.text, True
            return
        self.open_address(
            Address(table=self._wanted.table if self._wanted else self.source, settings=self._chosen(self.settings))
        )

    def use_source(self, source: str, **changes: Any) -> None:
        """Train on another table, or on this one after it changed. Of the settings only the recipe and seed carry over."""
        kept = self.study.settings(recipe=self.settings.recipe, seed=self.settings.seed)
        self.open_address(Address(table=source, settings=self._chosen(changed_settings(self.study.key, kept, changes))))

    def open_saved(self, saved: str) -> None:
        """Show a scenario from the visitor's workspace, with the model that it was saved with."""
        self.open_address(Address(saved=saved))

    def present(self, model: Model, scenario: Scenario, dataset: Dataset | None = None, source: str = "") -> None:
        """Show a scenario that brings its own model. Without the `dataset`, its base case is the only case."""
        if dataset is None:
            alone = Dataset(pd.DataFrame([scenario.base], columns=model.spec.columns), model.spec)
            cases = Cases(model, [scenario.case], np.array([scenario.base]))
            self._loaded = Loaded(model, parse_settings(model.study, model.settings), alone, alone, cases)
        else:
            self._loaded = load(model, dataset)
        same = np.flatnonzero((self.cases.values == scenario.base).all(1))
        self.row = next(
            (int(row) for row in same if self.cases.names[row] == scenario.case), int(same[0]) if same.size else None
        )
        self.scenario, self.source, self.has_table = scenario, source, dataset is not None
        self._arrived()

    def address(self) -> Address:
        shown = {"case": None if self.row is None else self.row + 1, "set": self.scenario.changes}
        identity = {"model": self.model.id, "score": float(f"{self.score:.7g}")}
        # A saved scenario is private, so its address also tells anyone else how to rebuild the model.
        recipe = (
            {"table": self.source, "settings": self._chosen(self.loaded.settings)} if self.has_table else {"table": ""}
        )
        return Address.model_validate(shown | identity | recipe | {"saved": self.saved})

    def link(self) -> str:
        query = self.address().query() | {"lang": LANGUAGES[language()]}
        return f"{urljoin(st.context.url or '', self.study.key)}?{urlencode(query)}"

    def write_url(self) -> None:
        """If an action has changed what is shown. It comes late in a run, as it makes the browser draw everything again."""
        borrowed = st.session_state.get("page", self.study.key) not in (self.study.key, "")  # by the presenter's page
        if not self._announce or not self.ready or borrowed:
            return
        self._announce = self._wanted is not None  # once more, when the new model is there
        self._query = self.address().query()
        st.query_params.from_dict(self._query)  # widgets' own parameters, such as the language, stay

    def read_url(self, arriving: bool) -> None:
        """Follow a link, a refresh or Back; otherwise put the URL right."""
        query = own_part(st.query_params)
        if query == self._query or self.dirty:
            return
        untouched = self._query is None and not (self.ready or self._announce)
        if not untouched and not is_followed(query, arriving):
            self._announce = True
            return
        self._query, self._announce = query, False
        try:
            self._wanted = parse_address(query)
        except InputError as error:
            self.problem = error.text

    def catch_up(self) -> None:
        """Switch to the wanted model if it is ready; if not, `job` is training it."""
        try:
            if self._wanted and not (self._wanted.saved and self._open_saved(self._wanted)):
                self._open_table(self._wanted)
        except InputError as error:
            self.problem, failed = error.text, self._wanted
            if self.ready:
                self._arrived()
            elif failed != Address():
                self._wanted = Address()
                self.catch_up()
        self.write_url()
        self.dirty = False

    def _open_table(self, wanted: Address) -> None:
        key = self.study.key
        dataset, self.settings = open_source(key, wanted.table), parse_settings(key, wanted.settings)
        self.job = workers().request(slot(f"model:{key}"), fit_model, key, dataset, self.settings.but(cuts=None))
        with contextlib.suppress(TimeoutError, Cancelled):
            loaded = load(with_cuts(self.job.result(0), self.settings), dataset)
            # A change of settings keeps the case and its dials; a link says for itself what to show.
            carries = self._announce and self.ready and self.has_table and self.cases.names == loaded.cases.names
            row, changes = (self.row, self.scenario.changes) if carries else (None, {})
            self._loaded, self.source, self.saved, self.has_table = loaded, wanted.table, "", True
            self.row = self.opening_row(loaded) if row is None else row
            self.scenario = loaded.cases.scenario(self.row)
            self._arrived()
            self._place(
                wanted
                if wanted.case or wanted.set
                else wanted.but(set={column: value for column, value in changes.items() if column in self.spec.columns})
            )

    def _open_saved(self, wanted: Address) -> bool:
        """False if the scenario is not this visitor's, but the address says how to rebuild its model."""
        try:
            named, source = workspace().open_scenario(wanted.saved), workspace().saved(wanted.saved).source
        except InputError:
            if wanted.table and wanted.model:
                return False
            raise
        dataset = None
        if named.model.study != self.study.key:
            raise InputError("That scenario belongs to another study.")
        with contextlib.suppress(InputError):  # the scenario outlives its table, and any edit to it
            dataset = open_source(self.study.key, source) if source else None
            self.present(named.model, named.scenario, dataset, source)
        if self._wanted or (dataset and self.row is None):
            self.present(named.model, named.scenario)
        self.saved = wanted.saved
        if wanted.model:  # a whole address, and not just the scenario's id
            self._place(wanted)
        return True

    def _place(self, wanted: Address) -> None:
        if wanted.case and wanted.case > len(self.cases):
            raise InputError("There is no row {row}: the table has {count}.", row=wanted.case, count=len(self.cases))
        if wanted.case and wanted.case - 1 != self.row:
            self.row, self.scenario = wanted.case - 1, self.cases.scenario(wanted.case - 1)
        self.scenario = self.scenario.moved(self.spec, wanted.set)
        rebuilt = wanted.model and wanted.model != self.model.id
        if rebuilt and wanted.score is not None and not math.isclose(wanted.score, self.score, rel_tol=1e-6):
            self.problem = msg(
                "This link was made with another build of the model, which scored {theirs}; here the score is {ours}. An exported scenario is exact everywhere.",
                theirs=score_text(self.spec, wanted.score),
                ours=score_text(self.spec, self.score),
            )

    def _arrived(self) -> None:
        workers().release(slot(f"model:{self.study.key}"))
        self._wanted, self.job, self.focus, self.settings = None, None, None, self.loaded.settings
        self.history.clear()

    def open_address(self, wanted: Address) -> None:
        """Go there on the next run, as a link would."""
        self._wanted, self._announce, self.dirty, self.problem = wanted, True, True, None

    def _show(self, row: int | None, scenario: Scenario) -> None:
        if scenario == self.scenario:
            return
        moved = np.flatnonzero(scenario.values(self.spec) != self.values)
        self.focus = int(moved[0]) if len(moved) == 1 else None
        self.history.append((self.row, self.scenario))
        self.row, self.scenario, self.dirty, self.problem = row, scenario, True, None
        self._announce = True

    @staticmethod
    def _chosen(settings: Any) -> dict[str, Any]:
        now, usual = settings.model_dump(mode="json"), type(settings)().model_dump(mode="json")
        return {name: value for name, value in now.items() if value != usual[name]}


def view_of(key: str) -> View:
    """This browser tab's view of a study."""
    views: dict[str, View] = st.session_state.setdefault("views", {})
    if key not in views:
        views[key] = View(key)
    return views[key]


def open_view(key: str) -> View | None:
    """A study's view for use on another page; or None, with a progress bar, while its first model trains."""
    view = view_of(key)
    view.catch_up()
    if view.job:
        watch(view.job)
    return view if view.ready else None


def carry_to_study(key: str, source: str, **settings: Any) -> None:
    """Go to a study's page, and train there on this table with these settings."""
    view_of(key).use_source(source, **settings)
    st.switch_page(st.session_state["pages"][key])
