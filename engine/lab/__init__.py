"""The optimizer lab: fair comparisons of the ways to train one network."""
