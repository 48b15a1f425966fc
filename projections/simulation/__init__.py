"""A fight played to its end many times, through the engine's own `decide`. `docs/simulation.md` says what it assumes.

`encounter` sets a fight up, `trial` plays it once with each side's `tactics`, `running` shares the trials among the
cores, and `tally` sums them. `chances` does all that from each moment of a past fight. Nothing is ever written.
"""
