"""Linear programs over the masses of worlds. `methods` chooses how each is solved."""
