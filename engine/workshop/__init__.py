"""A workshop: one room, its guests, its wall of scenarios and its Delphi rounds."""
