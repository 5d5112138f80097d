from streamlit.testing.v1 import AppTest


def page():
    import streamlit as st

    from pages.parts.binding import bound

    kept = st.session_state.setdefault("kept", {"size": 3, "route": "sea", "pair": ("a", "b"), "rows": 40})

    def show(widget, name, *args, **options):
        bound(widget, name, kept[name], lambda new: kept.update({name: new}), name, *args, **options)

    show(st.slider, "size", 1, 9)
    show(st.selectbox, "route", ["air", "sea", "rail"])
    show(st.pills, "pair", [("a",), ("a", "b")], format_func="+".join)
    show(st.number_input, "rows", value=None, step=1)


def shown(app):
    return [app.slider[0].value, app.selectbox[0].value, app.pills[0].value, app.number_input[0].value]


def test_the_users_choice_keeps_its_widget_and_is_not_sent_back():
    app = AppTest.from_function(page, default_timeout=120).run()
    assert shown(app) == [3, "sea", ("a", "b"), 40]
    identity = app.slider[0].id
    app.slider[0].set_value(7)
    app.number_input[0].set_value(None).run()
    assert app.session_state["kept"] == {"size": 7, "route": "sea", "pair": ("a", "b"), "rows": None}
    assert app.slider[0].id == identity  # or the keyboard's focus would be lost at each step
    assert not any(widget.proto.set_value for widget in (app.slider[0], app.selectbox[0], app.number_input[0]))


def test_a_change_from_elsewhere_shows_and_a_late_report_does_not_undo_it():
    app = AppTest.from_function(page, default_timeout=120).run()
    late = app.slider[0].set_value(7).run().slider[0].root
    app.session_state["kept"].update(size=2, route="rail", pair=("a",), rows=15)
    report = late.get_widget_states()
    assert shown(app.run()) == [2, "rail", ("a",), 15]
    app._run(report)  # the public `run` always reports the page as it is now
    assert shown(app) == [2, "rail", ("a",), 15]
