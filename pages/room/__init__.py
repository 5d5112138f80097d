"""The workshop: what the presenter sees, and what the guests see."""
