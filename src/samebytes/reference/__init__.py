"""The spec as code: pure functions, each under the id of the clause that it implements.

Read in this order: parse, canonical, chain, compare, outline.
"""
