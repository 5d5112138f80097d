"""Each study's own tabs, which show its method step by step."""
