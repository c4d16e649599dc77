"""From a wrong hash to its cause. A hash cannot be read, so each search guesses and compares.

There are three sources of guesses. `candidates.py` has the loop that hashes them, and the budget.

    Module           Guesses                                        For
    fault_search.py  known faults of a hash function                all four, by diagnose.py
    reading_back.py  any plausible text for a tiny input            check and fuzz
    edit_search.py   how a service's object differs from its body   audit and verify

For audit and verify, `explainer.py` runs them in turn, after the few fixed guesses of
`substitutes.py`, such as a hash of the messages alone.
"""
