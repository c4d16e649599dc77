"""From a wrong hash to its cause. A hash cannot be read, so each search guesses and compares.

There are three sources of guesses. `candidates.py` has the loop that hashes them, and the budget.

    Module           Guesses                                        For
    fault_search.py  known faults of a hash function                check and fuzz, by diagnose.py
    reading_back.py  any plausible text for a tiny input            check and fuzz
    edit_search.py   how a service's object differs from its body   audit and verify
"""
