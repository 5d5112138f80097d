import json
import socket
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.stats import friedmanchisquare

from engine.analysis.goal import Goal
from engine.analysis.seek import seek
from engine.cli.commands import workshop as workshop_command
from engine.errors import InputError
from engine.scenario import scenario_of
from engine.tables.dataset import simulated
from engine.tables.write import to_csv
from engine.workshop import door, link, panel, stage, wall
from engine.workshop.store import DATABASE, stamps
from engine.workspace_limits import LOCAL

STUDY = "supply-chain"
PRESENTER = door.Presenter(LOCAL)


@pytest.fixture(scope="module")
def model(trained):
    return trained(STUDY)


@pytest.fixture
def guests(model, empty_home):
    key = door.open_room(PRESENTER)
    return [door.enter(f"owner-{number}", key) for number in range(3)]


@pytest.fixture
def base(model, guests):
    frame = simulated(STUDY).frame
    scenario = scenario_of(model, frame, int(model.predict(model.values(frame)).argmax()) + 1)
    stage.share(PRESENTER, model, stage.Stage(study=STUDY, scenario=scenario, dials=("customs_days",)))
    return scenario


@pytest.fixture
def sitting(model, guests):
    items = (*panel.items_of(model.spec)[:2], panel.candidate("=Unit weight"))
    return panel.open_round(PRESENTER, panel.Ballot(items=items))


def marks(sitting, *ratings):
    return dict(zip((item.key for item in sitting.ballot.items), ratings, strict=True))


def changed_topics(action):
    before = stamps()
    action()
    return {topic for topic, stamp in stamps().items() if before.get(topic) != stamp}


def test_only_the_person_at_the_machine_presents(guests):
    with pytest.raises(InputError, match="Only the presenter"):
        door.Presenter(guests[0].owner)


def test_the_room_knows_who_came_and_who_is_still_there(guests, monkeypatch):
    key = door.current_key()
    door.rename(guests[1], "  Wei ")
    assert door.enter("owner-0", key) == guests[0]
    assert [guest.label.en for guest in door.guests(PRESENTER)] == ["Guest 1", "Wei", "Guest 3"]
    later = door.time.monotonic() + 60
    monkeypatch.setattr(door, "time", SimpleNamespace(monotonic=lambda: later))
    door.heard_from("owner-2")
    assert [guest.connected for guest in guests] == [False, False, True]
    monkeypatch.setattr(door, "MOST_GUESTS", 3)
    with pytest.raises(InputError, match="room is full"):
        door.enter("one-more", key)
    assert len(door.guests(PRESENTER)) == 3


def test_closing_the_room_takes_the_model_back_and_keeps_the_votes(base, guests, sitting):
    key = door.current_key()
    panel.vote(guests[0], sitting.id, marks(sitting, 1, 2, 3))
    door.close_room(PRESENTER)
    assert stage.shared() is None and len(panel.sittings()[0].votes) == 1
    for stale in (key, ""):
        with pytest.raises(InputError, match="room is closed"):
            door.enter("owner-0", stale)


def test_guests_get_the_presenters_score_and_wake_only_for_news(model, base):
    moved = stage.Stage(study=STUDY, scenario=base.moved(model.spec, {"customs_days": 3}), dials=("customs_days",))
    assert changed_topics(lambda: stage.share(PRESENTER, model, moved)) == {"stage"}
    assert not changed_topics(lambda: stage.share(PRESENTER, model, moved))
    assert changed_topics(lambda: stage.share(PRESENTER, model, moved.but(own_tables=True))) == {"stage", "scene"}
    now, values = stage.shared(), moved.scenario.values(model.spec)
    assert now.model.id == model.id and now.model.predict(now.stage.scenario.values(now.model.spec)) == model.predict(
        values
    )


def test_the_story_sets_dials_that_are_on_show(model, base):
    dials, moved = stage.story_dials(model, base), base.moved(model.spec, {model.spec.columns[0]: 1})
    steps = [stage.story_changes(model, moved, step) for step in model.spec.story]
    assert steps[0] == {} and steps[1] == model.spec.story[1].to
    assert all(set(changes) <= set(dials) for changes in steps) and len(dials) < len(model.spec.columns)


def test_the_wall_ranks_by_grade_and_then_by_goal_seeks_effort(model, base, guests):
    plans = seek(model, np.array(base.base), Goal.of(model, "C"), {}).plans
    wall.send(
        guests[0],
        "Hardly anything",
        base.moved(model.spec, {"customs_days": base.base[model.spec.position("customs_days")] - 0.01}),
    )
    for guest, plan in zip(guests, reversed(plans), strict=False):
        wall.send(guest, "Plan", base.moved(model.spec, plan.changes))
    *reaching, last = wall.posts(model, base)
    assert [post.effort for post in reaching] == pytest.approx([plan.cost for plan in plans])
    assert [post.score for post in reaching] == pytest.approx([plan.score for plan in plans])
    assert last.title == "Hardly anything" and last.grade > 2
    assert not wall.posts(model, scenario_of(model, simulated(STUDY).frame, 1))


def test_the_presenters_shock_is_nobodys_effort(model, base, guests):
    shock, remedy = {"political_risk": 9.5}, {"inventory_cover": 90}
    wall.send(guests[0], "Stock up", base.moved(model.spec, shock | remedy))
    wall.send(guests[1], "Wish it away", base.moved(model.spec, remedy))
    posts = {post.title: post for post in wall.posts(model, base.moved(model.spec, shock))}
    assert (posts["Stock up"].moves, posts["Stock up"].wishful, posts["Wish it away"].wishful) == (remedy, False, True)
    assert posts["Stock up"].effort < posts["Wish it away"].effort


def test_a_guest_has_a_few_posts_and_controls_only_those(model, base, guests):
    moved = base.moved(model.spec, {"customs_days": 1.25})
    for title in "abcc":
        wall.send(guests[0], title, moved)
    for scenario, cause in (
        (moved, "Take one down"),
        (base, "Move at least one"),
        (moved.but(model="other"), "moved on"),
    ):
        with pytest.raises(InputError, match=cause):
            wall.send(guests[0], "d", scenario)
    first, second, third = wall.posts(model, base)
    wall.take_down(guests[1], first.id)
    wall.take_down(guests[0], second.id)
    wall.take_down(PRESENTER, third.id)
    assert [post.id for post in wall.posts(model, base)] == [first.id]


def test_phones_and_paper_make_one_round_that_the_command_line_reads(guests, sitting, command, tmp_path):
    ratings = np.array([[5, 1, 4], [5, 3, 4], [4, 5, 4], [5, 2, 3]])
    panel.vote(guests[0], sitting.id, marks(sitting, 1, 1, 1))
    for guest, row in zip(guests, ratings.tolist(), strict=False):
        panel.vote(guest, sitting.id, marks(sitting, *row))
    panel.enter_papers(PRESENTER, sitting.id, [marks(sitting, 1, 1, 1)] * 2)
    panel.enter_papers(PRESENTER, sitting.id, [marks(sitting, 5.0, 2.0, 3.0), marks(sitting, None, np.nan, None)])
    (now,) = panel.sittings()
    assert now.vote_of(guests[0]) == marks(sitting, 5, 1, 4) and len(now.papers) == 1
    assert now.summary().cv == pytest.approx(ratings.std(0, ddof=1) / ratings.mean(0))
    assert now.summary().concordance.chi2 == pytest.approx(friedmanchisquare(*ratings.T).statistic)
    (tmp_path / "votes.csv").write_text(to_csv(now.table()), "utf-8")
    code, output, _ = command("delphi", tmp_path / "votes.csv", "--json")
    assert code == 0 and json.loads(output)["w"] == pytest.approx(now.summary().concordance.w)


def test_paper_ballots_are_typed_a_line_each(sitting):
    papers = panel.parse_papers(sitting.ballot, "5 4 3\n\n１－２\n2,0,1")
    assert [list(paper.values()) for paper in papers] == [[5, 4, 3], [1, 2], [2, 1]]
    panel.enter_papers(PRESENTER, sitting.id, papers)
    assert panel.papers_text(panel.sittings()[0]) == "5 4 3\n1 - 2\n2 - 1\n"
    for text, cause in (("543\n54", "Line 2 has 2 ratings"), ("5 4 7", "Line 1 holds “7”")):
        with pytest.raises(InputError, match=cause):
            panel.parse_papers(sitting.ballot, text)


def test_kept_indicators_become_a_studys_inputs(model, guests, sitting):
    for guest, disputed in zip(guests, (1, 3, 5), strict=True):
        panel.vote(guest, sitting.id, marks(sitting, 5, disputed, 4))
    inputs, absent = panel.kept_inputs(panel.sittings()[0], model.spec)
    assert inputs == (model.spec.columns[0],) and [item.key for item in absent] == ["=Unit weight"]


def test_votes_name_nobody_and_cannot_be_followed_across_rounds(guests, sitting):
    panel.vote(guests[0], sitting.id, marks(sitting, 1, 2, 3))
    panel.vote(guests[0], panel.open_round(PRESENTER, sitting.ballot).id, marks(sitting, 1, 2, 3))
    with DATABASE.transaction() as db:
        stored = [tuple(row) for row in db.execute("SELECT * FROM votes")]
    assert "owner-0" not in repr(stored) and len({voter for _, voter, _ in stored}) == 2


def test_a_bad_or_late_vote_is_refused_and_the_earlier_one_stands(guests, sitting):
    panel.vote(guests[0], sitting.id, marks(sitting, 1, None, 3))
    for bad in ((6, 1, 1), (2.5, 1, 1), (0, 1, 1), (None, None, None)):
        with pytest.raises(InputError, match=r"from 1 to 5|at least one"):
            panel.vote(guests[0], sitting.id, marks(sitting, *bad))
    panel.set_voting(PRESENTER, False)
    with pytest.raises(InputError, match="Round 1 has closed"):
        panel.vote(guests[0], sitting.id, marks(sitting, 5, 5, 5))
    assert list(panel.sittings()[0].vote_of(guests[0]).values()) == [1, 3]
    panel.erase_rounds(PRESENTER)
    panel.open_round(PRESENTER, sitting.ballot)
    with pytest.raises(InputError, match="erased"):
        panel.vote(guests[0], sitting.id, marks(sitting, 5, 5, 5))
    assert not panel.sittings()[0].votes


def test_thirty_votes_at_once_all_count(sitting):
    def join_and_vote(number):
        panel.vote(door.enter(f"phone-{number}", door.current_key()), sitting.id, marks(sitting, 1 + number % 5, 2, 3))

    with ThreadPoolExecutor(30) as pool:
        list(pool.map(join_and_vote, range(30)))
    assert panel.sittings()[0].summary().count.tolist() == [30, 30, 30]


def test_the_link_follows_the_chosen_address(empty_home, monkeypatch):
    adapters = {"lo": "127.0.0.1", "docker0": "172.17.0.1", "wlan0": "192.168.1.20", "eth1": "169.254.0.9"}
    machine = SimpleNamespace(
        net_if_stats=lambda: dict.fromkeys(adapters, SimpleNamespace(isup=True)),
        net_if_addrs=lambda: {
            name: [SimpleNamespace(family=socket.AF_INET, address=own)] for name, own in adapters.items()
        },
    )
    monkeypatch.setattr(link, "psutil", machine)
    monkeypatch.setenv(door.MODE_VARIABLE, "network")
    assert list(link.addresses()) == ["192.168.1.20", "172.17.0.1"]
    for typed, start in (
        ("", "http://192.168.1.20:9"),
        ("Laptop.local:80", "http://laptop.local:80"),
        ("https://room.example/", "https://room.example"),
        ("172.17.0.1", "http://172.17.0.1:9"),
    ):
        link.choose_address(PRESENTER, typed)
        assert link.room_link(link.chosen_address(), 9, "KEY") == f"{start}/join/KEY"
    del adapters["docker0"]
    assert link.chosen_address() == "192.168.1.20"
    with pytest.raises(InputError, match="not an address"):
        link.choose_address(PRESENTER, "two words")


@pytest.mark.parametrize(
    ("words", "address", "said"),
    [((), "0.0.0.0", "serving the local network"), (("--rehearse",), "127.0.0.1", "only this machine")],
)
def test_the_command_says_whom_it_serves(words, address, said, command, monkeypatch, empty_home):
    launched = {}
    monkeypatch.setenv(door.MODE_VARIABLE, "")
    monkeypatch.setattr(workshop_command, "launch", launched.update)
    code, _, notes = command("workshop", *words)
    assert code == 0 and said in notes and launched["server.address"] == address and door.in_workshop_mode()
