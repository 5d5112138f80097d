"""Numbers in, Altair chart out. Pages and reports share these."""
