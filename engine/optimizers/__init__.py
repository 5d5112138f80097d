"""Ways to search for weights, behind one interface: `run.optimize`.

Every module here is imported when settings load, so pyswarms, PyGAD and torch are imported where they are used.
"""
