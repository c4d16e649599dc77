"""Fixes that faults of several topics share."""

# Without the option, the package refuses large integers. With json.dumps, it turns 1 into 1.0.
RFC8785_IN_PYTHON = "Parse with `parse_int=float`, and write with `rfc8785.dumps`."
JSONTEXT_IN_GO = (
    "Parse with `github.com/go-json-experiment/json/jsontext`, which refuses such a text."
    " The standard library's copy needs `GOEXPERIMENT=jsonv2` in Go 1.26."
)
