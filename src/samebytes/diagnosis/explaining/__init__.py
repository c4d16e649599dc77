"""What a service hashed in place of the body that it sent. `verify` and `audit` share this.

Read in this order: slips, edits, pieces, search, explainer.
"""
