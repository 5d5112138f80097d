"""Starts the app. This is the engine's only contact with Streamlit."""

from .folders import ROOT


def launch(options: dict[str, object]) -> None:
    """Serve until interrupted. `options` override `.streamlit/config.toml`, except where they are None."""
    from streamlit.web.cli import main

    flags = [f"--{name}={value}" for name, value in options.items() if value is not None]
    main(["run", str(ROOT / "app.py"), *flags], standalone_mode=False)
