"""A short stretch that varies, ahead of a long one that calls share."""

import json
import random

import pytest
from cache.test_cache_causes import HI, MARK, YES, as_record, cache, gpt, sonnet, text, uncounted
from samples import assistant, record, schema, user

import samebytes


def prose(seed, words=3000):
    vocabulary = ["refund", "order", "the", "receipt.", "ask", "for", "a", "kettle", "politely"]
    return " ".join(random.Random(seed).choices(vocabulary, k=words))


RULES, MANUAL = prose("rules"), prose("manual")


def as_outline(entry, key="key"):
    body = json.dumps(entry["body"])
    return entry | record(body) | {"body": None, "outline": samebytes.outline_json(body, key)}


def rows(log):
    return cache(log, "--jsonl").rows


@pytest.mark.parametrize(
    ("stretches", "looks_like"),
    [
        (["2026-05-01T09:00:01Z", "2026-05-01T09:00:07Z"], "time"),
        (["May 1, 2026", "May 2, 2026"], "time"),
        (["1777626001", "1777626007"], "time"),
        (["b86e3179-7b5c-4350-867b-1dcbc14d873a", "e4cc89be-0f48-4aa6-acc6-ba8c523f7770"], "id"),
        (["41 credits", "7 credits"], "number"),
        (["Ann", "Bartholomew"], "text"),
    ],
)
@pytest.mark.parametrize("has_sessions", [False, True])
def test_it_is_found_described_and_not_shown(stretches, looks_like, has_sessions):
    log = [
        gpt(user(f"q{n}"), system=f"Note: {stretch}. {RULES}")
        | {"session": f"s{n}" if has_sessions else None}
        for n, stretch in enumerate(stretches)
    ]
    for row in rows(log)[1], rows(uncounted(log))[1]:
        assert (row["verdict"], row["causes"]) == ("new", ["varying-prefix"])
        assert (row["pointer"], row["looks_like"]) == ("/messages/0/content", looks_like)
    assert rows(log)[1]["lost_tokens"] == pytest.approx(4000, rel=0.02)
    done = cache(log)
    assert (done.status, cache(log, "--fail-on", "varying-prefix").status) == (0, 1)
    assert stretches[1] not in done.out


def test_a_read_up_to_the_stretch_is_no_hit():
    log = [gpt(HI, system=f"{RULES} {n} {MANUAL}", read=3968 * n, total=8000) for n in (0, 1)]
    row = rows(log)[1]
    assert (row["outcome"], row["causes"]) == ("partial", ["varying-prefix"])
    assert row["lost_tokens"] == pytest.approx(4000, rel=0.02)


def test_it_is_found_among_another_program_s_calls():
    log = [gpt(HI, system=f"{n} {rules} {n}") for n in range(2) for rules in (RULES, MANUAL)]
    found = [(row["against"], row["causes"]) for row in rows(log)[2:]]
    assert found == [(1, ["varying-prefix"]), (2, ["varying-prefix"])]


def test_only_the_first_call_of_each_conversation_loses():
    log = []
    for n in range(3):
        system = f"User {n}. {RULES}"
        log += [
            gpt(user(f"{n}"), system=system),
            gpt(user(f"{n}"), YES, HI, system=system, read=3968),
        ]
    [loss] = json.loads(cache(log, "--json").out)["summary"]["losses"]
    assert (loss["cause"], loss["calls"]) == ("varying-prefix", 2)


@pytest.mark.parametrize("logged", [dict, as_record, as_outline])
def test_a_block_of_its_own_needs_no_text(logged):
    log = [sonnet(HI, system=[text(f"It is 9:0{n}."), text(RULES, **MARK)]) for n in range(2)]
    row = rows(list(map(logged, log)))[1]
    assert row["causes"] == ["varying-prefix"]
    assert row["lost_tokens"] == pytest.approx(4000, rel=0.02)


def test_an_outline_shows_a_part_of_its_own():
    log = [as_outline(gpt(HI, system=[text(f"It is 9:0{n}."), text(RULES)])) for n in range(2)]
    row = rows(log)[1]
    assert (row["causes"], row["pointer"]) == (["varying-prefix"], "/messages/0/content/0/text")


@pytest.mark.parametrize("logged", [as_record, as_outline])
def test_inside_a_digest_it_is_only_a_hint(logged):
    row = rows([logged(gpt(HI, system=f"9:0{n} {RULES}")) for n in range(2)])[1]
    assert (row["causes"], row["hints"]) == ([], ["long-block-varies"])


def functions(*names, properties="ab"):
    return [{"function": {"name": name, "parameters": schema(*properties)}} for name in names]


@pytest.mark.parametrize("tools", [functions("g", "f"), functions("f", "g", properties="ba")])
@pytest.mark.parametrize("logged", [dict, as_record, as_outline])
def test_an_order_that_varies(tools, logged):
    log = [logged(gpt(HI, tools=functions("f", "g"))), logged(gpt(HI, tools=tools))]
    assert rows(log)[1]["looks_like"] == "order"
    assert "in the same order" in cache(log).out


def table(seed):
    return "\n".join(
        f"Line {n} of the report says that {seed} sold {n} kettles." for n in range(300)
    )


HEALTHY = {
    "different documents": [gpt(user(prose(n)), system="s") for n in range(2)],
    "different documents, then fixed text": [
        gpt(user(prose(n) + RULES), system="s") for n in (0, 1)
    ],
    "documents from one template": [gpt(user(table(name)), system="s") for name in ("Ann", "Bo")],
    "different system prompts": [gpt(HI, system=prose(n)) for n in range(2)],
    "a stretch at the end": [gpt(HI, system=f"{RULES} {n}", read=3968 * n) for n in range(2)],
    "another model": [gpt(HI), gpt(HI, model="gpt-4o-mini")],
    "another effort": [gpt(HI, reasoning_effort=effort) for effort in ("low", "high")],
    "one more tool": [gpt(HI, tools=functions("f")), gpt(HI, tools=functions("f", "g"))],
    "a date, a day later": [gpt(HI, system=f"{n} {RULES}", at=f"{n}1:00") for n in range(2)],
    "too little to cache": [gpt(HI, system=f"{n} {prose(0, 400)}", total=500) for n in range(2)],
    "few-shot examples": [
        gpt(user("2+2"), assistant("4"), user(f"{n}+1"), read=3968 * n) for n in range(2)
    ],
}


@pytest.mark.parametrize("name", HEALTHY)
def test_healthy_calls_get_nothing(name):
    for log in (HEALTHY[name], uncounted(HEALTHY[name])):
        done = cache(log, "--jsonl", "--fail-on", "any")
        assert (done.status, done.rows[1]["causes"], done.rows[1]["lost_tokens"]) == (0, [], 0)
