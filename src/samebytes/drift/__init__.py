"""`diff` and `drift`: how two requests, or two runs, differ."""
