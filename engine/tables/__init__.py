"""Users' files, public sources and simulated tables, and the spec that says what a table means."""
