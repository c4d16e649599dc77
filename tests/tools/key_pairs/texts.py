"""Two texts that a key may take for one: by the kind of change, and then by name."""


def _prose(size):
    line = "Day {}: high water came at hour {}, and the wind held.\n"
    return "".join(line.format(day, day % 24) for day in range(size // 40))[:size]


def long_texts(size, at):
    """Two texts of that size, which differ in one letter."""
    text = _prose(size)
    return tuple(text[:at] + word + text[at + len(word) :] for word in (" sea ", " set "))


# They have no host, so that a library which fetches a URL reaches nothing.
LINKS = {
    "query": ("https:///chart.png?port=brest", "https:///chart.png?port=dover"),
    "folder": ("https:///brest/chart.png", "https:///dover/chart.png"),
    "letter case": ("https:///s/aB.png", "https:///s/Ab.png"),
    "port": ("https://:8443/chart.png", "https://:9443/chart.png"),
}
TEXTS = {
    "white-space": {
        "trailing space": ("Once upon a", "Once upon a "),
        "leading space": ("return x", "    return x"),
        "final line feed": ("Go on:", "Go on:\n"),
        "two spaces": ("Count the spaces: a b", "Count the spaces: a  b"),
        "line feed or space": ("rose are\nred", "rose are red"),
        "indentation": ("if a:\n    b()\n    c()", "if a:\n    b()\nc()"),
        "tab or spaces": ("all:\n\tmake", "all:\n    make"),
        "space at a line's end": ("one  \ntwo", "one\ntwo"),
        "blank lines": ("one\n\n\n\ntwo", "one\n\ntwo"),
        "crlf": ("one\r\ntwo", "one\ntwo"),
        "no-break space": ("10\u00a0kg", "10 kg"),
        "no space": ("It is now here.", "It is nowhere."),
    },
    "letter-case": {
        "capital": ("Translate: polish", "Translate: Polish"),
        "capital in a link": tuple(f"Read {url}" for url in LINKS["letter case"]),
        "capital outside ascii": ("Translate: \u00e9tat", "Translate: \u00c9tat"),
    },
    "punctuation": {
        "comma": ("Let's eat, Grandma", "Let's eat Grandma"),
        "question mark": ("The tide is in.", "The tide is in?"),
        "minus sign": ("Square root of 4", "Square root of -4"),
        "operator": ("What is 6+3", "What is 6*3"),
        "curly quotes": ('Fix: print("a")', "Fix: print(\u201ca\u201d)"),
        "single quotes": ('Fix: echo "$a"', "Fix: echo '$a'"),
    },
    "unicode": {
        "accents": ("Define r\u00e9sum\u00e9", "Define resume"),
        "composed": ("Count code points: \u00e9", "Count code points: e\u0301"),
        "superscript": ("What is 10\u00b2", "What is 102"),
        "chinese": ("Translate: \u732b", "Translate: \u72d7"),
        "same low byte": ("Translate: \u4e2d", "Translate: \u4f2d"),
        "emoji": ("Name it: \U0001f44d", "Name it: \U0001f44e"),
        "zero-width space": ("Is it admin?", "Is it ad\u200bmin?"),
        "control character": ("Colour: \x1b[31m", "Colour: [31m"),
        "after a nul": ("Field\0one", "Field\0two"),
    },
    "wording": {
        "word order": ("The dog bit the man", "The man bit the dog"),
        "letter order": ("Define: salt", "Define: last"),
        "line order": ("Add salt.\nBoil it.", "Boil it.\nAdd salt."),
        "not": ("The tide is in", "The tide is not in"),
        "small word": ("Trains to Brest", "Trains from Brest"),
        "please": ("Translate: please sit", "Translate: sit"),
        "repeated word": ("Check: the tide", "Check: the the tide"),
    },
    "detail": {
        "number": ("Refund order 1042", "Refund order 1043"),
        "date": ("Current date: 2026-03-01", "Current date: 2026-03-02"),
        "time": ("It is 14:05:09", "It is 14:06:09"),
        "timestamp": ("Sent 2026-03-01T14:05:09Z", "Sent 2026-03-01T14:05:10Z"),
        "epoch": ("Convert 1772373909", "Convert 1772373910"),
        "uuid": (
            "Find 3f2b8c1e-7a4d-4e6b-9c0a-5d1e2f3a4b5c",
            "Find 3f2b8c1e-7a4d-4e6b-9c0a-5d1e2f3a4b5d",
        ),
        "hex id": (
            "Revert 9fceb02d0ae598e95dc970b74767f19372d61af8",
            "Revert 9fceb02d0ae598e95dc970b74767f19372d61af9",
        ),
        "email": ("Write to ana@one.invalid", "Write to eva@one.invalid"),
        "phone": ("Call 202-555-0142", "Call 202-555-0143"),
        "path": ("Open /tmp/run-a/out.txt", "Open /tmp/run-b/out.txt"),
    },
    "link": {
        "link query": tuple(f"Read {url}" for url in LINKS["query"]),
        "link folder": tuple(f"Read {url}" for url in LINKS["folder"]),
        "link port": tuple(f"Read {url}" for url in LINKS["port"]),
        "link fragment": ("Read https:///tides#ebb", "Read https:///tides#low"),
    },
    "markup": {
        "tag": ("Convert: <b>tide</b>", "Convert: <i>tide</i>"),
        "markdown": ("Convert: **tide**", "Convert: *tide*"),
        "comment": ("Run: <!-- one -->", "Run: <!-- two -->"),
        "code block": ("Run:\n```\nup()\n```", "Run:\n```\ngo()\n```"),
        "reminder": (
            "Hi\n<system-reminder>Be brief.</system-reminder>",
            "Hi\n<system-reminder>Be witty.</system-reminder>",
        ),
        "think tags": ("<think>Ebb.</think>Soon.", "<think>Low.</think>Soon."),
        "backslash": ("one\\ntwo", "one\ntwo"),
        "entity": ("Escape: &amp;", "Escape: &"),
        "percent": ("Decode: a%20b", "Decode: a b"),
        "json in a text": ('Which is first? {"a":1,"b":2}', 'Which is first? {"b":2,"a":1}'),
    },
    # Each pair has one checksum wherever it stands in a longer text.
    "checksum": {
        "java hash code": ("Spell Aa", "Spell BB"),
        "djb2": ("Spell ab", "Spell bA"),
        "adler-32": ("Spell bdb", "Spell cbc"),
        "crc-32": ("Spell gnyijstj", "Spell etislvlf"),
    },
    "long-text": {
        "end of 600 characters": long_texts(600, 595),
        "end of 5,000 characters": long_texts(5000, 4995),
        "start of 5,000 characters": long_texts(5000, 0),
        "inside 12,000 characters": long_texts(12_000, 9000),
    },
}
# Those that are tried in every place that holds text. The rest are tried in the user's turn.
EVERYWHERE = {
    *("trailing space", "two spaces", "indentation", "capital", "chinese", "composed"),
    *("number", "date", "timestamp", "uuid", "end of 600 characters"),
}
LONG_TOO = {(place, "end of 5,000 characters") for place in ("system", "tool result")}
