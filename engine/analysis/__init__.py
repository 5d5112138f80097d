"""Questions put to a model. Each is written once, for every study."""
