"""One browser tab's lab: its plan and table, kept in step with the URL, and the work that it has asked for."""

from collections.abc import Sequence
from typing import Any, TypeVar
from urllib.parse import urlencode, urljoin

import streamlit as st

from engine.cache import Cached
from engine.errors import InputError
from engine.i18n import LANGUAGES, Text, language
from engine.lab.comparison import Comparison
from engine.lab.landscapes import FUNCTIONS
from engine.lab.plan import USUAL, Plan, make_plan, plan_from_query
from engine.optimizers.run import Method
from engine.studies import study
from engine.workers import Job, Slot

from ..parts.address import SIMULATED, is_followed
from ..parts.background import held_slots, release, slot, workers

R = TypeVar("R")

MOST_CONTENDERS, MOST_SEEDS, MOST_EVALUATIONS = 6, 100, 1_000_000
_IN_URL = (*Plan.model_fields, "table")


class Lab:
    def __init__(self) -> None:
        self.plan, self.source = USUAL, SIMULATED
        self.chosen = 0  # the contender whose settings are shown
        self.opened: Comparison | None = None  # from a file
        self.tuning: tuple[Plan, str] | None = None  # the contender and table that tuning was started for
        self.problem: Text | None = None
        self._query: dict[str, str] = {}
        self._stale: set[Slot] = set()

    @property
    def method(self) -> Method:
        return self.plan.methods[self.chosen]

    @property
    def name(self) -> str:
        return self.plan.names()[self.chosen]

    @property
    def is_study(self) -> bool:
        return self.plan.on not in FUNCTIONS

    def adopt(self, plan: Plan, source: str) -> None:
        if len(plan.methods) > MOST_CONTENDERS or plan.seeds > MOST_SEEDS or plan.evaluations > MOST_EVALUATIONS:
            raise InputError(
                "The page takes up to {contenders} contenders, {seeds} seeds and {evaluations} evaluations. The compare command takes more.",
                contenders=MOST_CONTENDERS,
                seeds=MOST_SEEDS,
                evaluations=f"{MOST_EVALUATIONS:,}",
            )
        if plan.on not in FUNCTIONS:
            study(plan.on)  # refuses a name that it does not know
        self.plan, self.source, self.problem = plan, source, None
        self.chosen = min(self.chosen, len(plan.methods) - 1)

    def change(self, source: str | None = None, **fields: Any) -> None:
        try:
            self.adopt(make_plan(**dict(self.plan) | fields), source or self.source)
        except InputError as error:
            self.problem = error.text
        self.write_url()

    def replace(self, method: Method) -> None:
        self.change(methods=[method if place == self.chosen else old for place, old in enumerate(self.plan.methods)])

    def add(self, method: Method) -> None:
        """With every place taken, it replaces the chosen contender."""
        if len(self.plan.methods) == MOST_CONTENDERS:
            self.replace(method)
        else:
            self.change(methods=[*self.plan.methods, method])
            self.chosen = len(self.plan.methods) - 1

    def remove(self) -> None:
        self.change(methods=[method for place, method in enumerate(self.plan.methods) if place != self.chosen])

    def query(self) -> dict[str, str]:
        return self.plan.query() | ({} if self.source == SIMULATED else {"table": self.source})

    def link(self) -> str:
        query = self.query() | ({} if language() == "en" else {"lang": LANGUAGES[language()]})
        return f"{urljoin(st.context.url or '', 'optimizer-lab')}?{urlencode(query, safe=':,')}"

    def write_url(self) -> None:
        self._query = self.query()
        st.query_params.from_dict(self._query)  # the language is bound to its widget, and so stays

    def read_url(self, arriving: bool) -> None:
        """Follow a link, a refresh or Back. On `arriving` from another page, a bare URL takes up where the visitor left."""
        query = {name: value for name, value in st.query_params.items() if name in _IN_URL}
        if query == self._query:
            return
        if self._query and not is_followed(query, arriving):
            self.write_url()
            return
        self._query = query
        try:
            self.adopt(plan_from_query(query), query.get("table", SIMULATED))
        except InputError as error:
            self.problem = error.text

    def request(self, name: str, task: Cached[..., R], calls: Sequence[tuple[Any, ...]]) -> list[Job[R]]:
        """Cancels whatever else was asked for under this name."""
        own = slot(f"lab:{name}")
        self._stale.discard(own)
        return workers().request_all(own, task, calls)

    def begin_run(self) -> None:
        self._stale = {held for held in held_slots() if ":lab:" in held[1]}

    def end_run(self) -> None:
        """Cancel the work that this run of the page no longer asked for."""
        release(self._stale)
        held_slots().difference_update(self._stale)


def current_lab() -> Lab:
    if "lab" not in st.session_state:
        st.session_state["lab"] = Lab()
    lab: Lab = st.session_state["lab"]
    return lab
