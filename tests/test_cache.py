import os
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from engine import cache
from engine.cache import Cached, forget_table
from engine.errors import Cancelled, InputError
from engine.progress import SILENT
from engine.tables.dataset import Dataset, simulated
from engine.workers import Workers
from engine.workspace_limits import LOCAL


def calls(home):
    return (home / "calls").read_text().split() if (home / "calls").exists() else []


def note_call(name):
    with Path(os.environ["RISKDIAL_HOME"], "calls").open("a") as log:
        log.write(f"{name}\n")


@Cached
def total(dataset: Dataset, factor: float = 1.0, progress=SILENT) -> float:
    note_call("total")
    time.sleep(0.05)
    return factor * dataset.frame["risk"].sum()


@Cached
def noise(seed: int) -> str:
    return os.urandom(20_000).hex()


@Cached
def held(name: str, progress=SILENT) -> int:
    """Runs until the file of this name appears."""
    note_call(name)
    while not Path(os.environ["RISKDIAL_HOME"], name).exists():
        progress(0.5, [(1, 2.0)])
        time.sleep(0.01)
    return os.getpid()


@Cached
def refused(crash: bool, progress=SILENT) -> int:
    if crash:
        os._exit(1)
    raise InputError("Choose at least one indicator.")


@pytest.fixture
def table(empty_home):
    return simulated("supply-chain")


def test_equal_content_is_computed_once(table, empty_home):
    with ThreadPoolExecutor(8) as pool:
        results = set(pool.map(lambda _: total(Dataset(table.frame.copy(), table.spec)), range(8)))
    assert results == {table.frame["risk"].sum()}
    assert len(calls(empty_home)) == 1


def test_a_change_of_cell_setting_spec_or_code_is_never_stale(table, empty_home, monkeypatch):
    before = total(table)
    edited = table.frame.copy()
    edited.loc[399, "risk"] += 1
    assert total(Dataset(edited, table.spec)) == pytest.approx(before + 1)
    assert total(table, 2.0) == 2 * before
    total(Dataset(table.frame, table.spec.but(name_columns=())))
    monkeypatch.setattr(cache, "code_digest", lambda: "other code")
    total(table)
    assert len(calls(empty_home)) == 5


def test_the_code_digest_follows_any_engine_file(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "__file__", str(tmp_path / "cache.py"))
    (tmp_path / "deep").mkdir()
    digests = set()
    for text in ("rate = 1", "rate = 2"):
        (tmp_path / "deep" / "recipe.py").write_text(text)
        digests.add(cache.code_digest.__wrapped__())
    assert len(digests) == 2


@pytest.mark.parametrize(
    "damage", [lambda old: old[:10], lambda old: b"", lambda old: old[:-8] + bytes([old[-8] ^ 4]) + old[-7:]]
)
def test_a_damaged_entry_is_made_again(table, empty_home, damage):
    expected = total(table)
    (entry,) = empty_home.rglob("output.pkl")
    entry.write_bytes(damage(entry.read_bytes()))
    assert total(table) == total(table) == expected
    assert len(calls(empty_home)) == 2


def test_the_store_stays_under_its_limit(empty_home, monkeypatch):
    monkeypatch.setattr(cache, "SIZE_LIMIT", 100_000)
    monkeypatch.setattr(cache, "TRIM_SECONDS", -1)
    for seed in range(12):
        noise(seed)
    assert 40_000 < sum(file.stat().st_size for file in empty_home.rglob("output.pkl")) <= 100_000


def test_forgetting_a_table_removes_only_its_results(table, empty_home):
    other = Dataset(table.frame[:20], table.spec)
    total(table), total(other)
    forget_table(table.table_digest)
    assert total.load(total.entry(table)) is None
    assert total.load(total.entry(other)) is not None


@pytest.fixture
def workers(empty_home):
    empty_home.mkdir()
    pool = Workers(2)
    yield pool
    pool.close()


def until(condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_a_newer_request_cancels_the_older_unless_someone_else_waits(workers, empty_home):
    old = workers.request((LOCAL, "model"), held, "old")
    assert workers.request(("guest", "model"), held, "old") is old
    until(lambda: old.update().curve == [(1, 2.0)])
    new = workers.request((LOCAL, "model"), held, "new")
    (empty_home / "new").touch()
    assert new.result(90) != os.getpid()
    assert not old.done()
    workers.release(("guest", "model"))
    with pytest.raises(Cancelled):
        old.result(90)
    assert sorted(calls(empty_home)) == ["new", "old"]


def test_asking_again_for_cancelled_work_starts_it_again(workers, empty_home):
    first = workers.request((LOCAL, "model"), held, "a")
    until(lambda: first.update().share)
    workers.request((LOCAL, "model"), held, "b")
    again = workers.request((LOCAL, "model"), held, "a")
    (empty_home / "a").touch()
    assert again.result(90)


def test_guests_leave_a_worker_for_the_person_at_the_machine(workers, empty_home):
    guests = [workers.request((f"guest {number}", "model"), held, f"g{number}") for number in range(3)]
    (empty_home / "mine").touch()
    assert workers.request((LOCAL, "model"), held, "mine").result(90)
    assert [job.started for job in guests] == [True, False, False]


def test_a_refusal_or_a_crash_reaches_the_caller_and_the_pool_lives_on(workers, empty_home):
    with pytest.raises(InputError, match="at least one indicator"):
        workers.request((LOCAL, "a"), refused, False).result(90)
    with pytest.raises(InputError, match="was stopped"):
        workers.request((LOCAL, "a"), refused, True).result(90)
    (empty_home / "after").touch()
    assert workers.request((LOCAL, "a"), held, "after").result(90)
