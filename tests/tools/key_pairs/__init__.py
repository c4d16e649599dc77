"""The sources of vectors/keys-*.json. tests/tools/fill_pairs.py runs them."""
