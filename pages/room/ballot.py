"""A guest's Delphi ballot, with the group's feedback from the round before."""

import streamlit as st

from engine.i18n import t
from engine.workshop import panel
from engine.workshop.door import Guest

from ..parts.outcome import attempt, refusal, show_refusal
from ..parts.widgets import plain


def show_ballot(guest: Guest) -> None:
    sittings = panel.sittings()
    if not sittings:
        st.info(t("There is nothing to vote on yet. The ballot comes up here when the presenter opens a round."))
        return
    sitting = sittings[-1]
    st.subheader(t("Round {number}", number=sitting.number), anchor=False)
    if not sitting.is_open:
        counted = t("This round has closed, and your ratings count.")
        st.info(counted if sitting.vote_of(guest) else t("This round closed without ratings from you."))
        for key, words in _feedback(sitting, guest).items():
            st.markdown(f"**{plain(next(item.name for item in sitting.ballot.items if item.key == key))}**  \n{words}")
        return
    st.caption(
        t("How much does each indicator matter? 1 is hardly at all, and 5 is very much. Your ratings are anonymous.")
    )
    feedback, own = _feedback(sittings[-2], guest) if len(sittings) > 1 else {}, sitting.vote_of(guest)
    # The keys name the saved vote, so marks that differ from it have been sent since, and not by some older tab.
    saved = "".join(str(own.get(item.key, 0)) for item in sitting.ballot.items)
    keys = {item.key: f"mark-{sitting.id}-{saved}-{place}" for place, item in enumerate(sitting.ballot.items)}

    with st.form(f"ballot-{sitting.id}", border=False):
        for item, name in zip(sitting.ballot.items, sitting.ballot.names, strict=True):
            with st.container(gap="xxsmall"):
                st.segmented_control(
                    plain(name),
                    panel.SCALE,
                    default=own.get(item.key),
                    key=keys[item.key],
                    help=plain(item.help) or None,
                    width="stretch",
                )
                if item.key in feedback:
                    st.caption(feedback[item.key])
        receipt = st.container()  # above the button: below it, a phone's screen has ended
        label = t("Revise my ratings") if own else t("Send my ratings")
        pressed = st.form_submit_button(label, key="send-vote", type="primary", width="stretch")
    # A press is forgotten if its run is cut short, and a restarted server knows no callback. Sent marks always come again.
    marks = {item: mark for item, key in keys.items() if (mark := st.session_state[key])}
    if pressed or marks != own:
        attempt(sitting.id, panel.vote, guest, sitting.id, marks)
        if not refusal(sitting.id):
            st.rerun()
    with receipt:
        _receipt(sitting, len(own))


def _receipt(sitting: panel.Sitting, rated: int) -> None:
    total = len(sitting.ballot.items)
    show_refusal(sitting.id)
    if rated == total:
        st.success(t("Your ratings are in. You can revise them until the round closes."))
    elif rated:
        st.warning(
            t(
                "Your ratings of {count} of the {total} indicators are in. Kendall's W counts only full ballots.",
                count=rated,
                total=total,
            )
        )


def _feedback(sitting: panel.Sitting, guest: Guest) -> dict[str, str]:
    found, own, lines = sitting.summary(), sitting.vote_of(guest), {}
    for place, item in enumerate(sitting.ballot.items):
        if found.count[place] < 2:  # the mean of one rating would give it away
            continue
        figures = {"mean": f"{found.mean[place]:.1f} ± {found.sd[place]:.1f}", "cv": f"{found.cv[place]:.2f}"}
        parts = [t("Round {number}: the group gave {mean}, CV {cv}.", number=sitting.number, **figures)]
        parts += [t("You gave {rating}.", rating=own[item.key])] if item.key in own else []
        lines[item.key] = " ".join(parts)
    return lines
