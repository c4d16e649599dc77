"""Which reply the stand-in gives, and what it says when the run ends."""

import pytest

from samebytes.providers.common.replies import Conversation, digest
from samebytes.recording.stand_in.choosing import NoReply, StandIn
from samebytes.recording.stand_in.script import Line
from samebytes.system.problem import Problem


def conversation(tools, demands_call=False, called=(), schema=None):
    digests = frozenset(map(digest, called))
    return Conversation(dict.fromkeys(tools), demands_call, schema, len(called), digests)


@pytest.mark.parametrize(
    ("globs", "asked", "tool"),
    [
        ([], conversation(["refund"]), None),
        ([], conversation(["json"]), None),
        ([], conversation(["refund"], True), "refund"),
        ([], conversation(["refund", "final_result_Cat"], True), "final_result_Cat"),
        ([], conversation(["refund", "final_result"]), "final_result"),
        (["*"], conversation(["final_result", "b", "a"], True), "b"),
        (["*"], conversation(["final_result", "b", "a"], True, ["b"]), "a"),
        (["*"], conversation(["final_result", "b", "a"], True, ["b", "a"]), "final_result"),
        (["a", "c"], conversation(["b", "a"], False, ["a"]), None),
    ],
)
def test_the_tool_that_is_called(globs, asked, tool):
    assert StandIn(globs).reply(asked, None).tool == tool


@pytest.mark.parametrize(
    ("asked", "advice"),
    [(conversation(["a", "b"], True), "--tools"), (conversation([], schema=False), "--replies")],
)
def test_where_there_is_no_reply_it_names_the_option_and_the_run_fails(asked, advice):
    stand_in = StandIn()
    with pytest.raises(NoReply, match=advice):
        stand_in.reply(asked, None)
    with pytest.raises(Problem, match="1 call got no reply"):
        stand_in.expect_all_answered()


def test_a_script_goes_by_turn_and_case_and_then_gives_way():
    lines = [Line("s:1", tool="a"), Line("s:2", text="Bye")]
    stand_in = StandIn([], {None: lines, "q7": [Line("s:3", text="Seven")]})
    turns = [conversation(["a"], called=["a"] * turn) for turn in range(3)]
    replies = [stand_in.reply(turn, "other") for turn in turns]
    assert [reply.tool or reply.text for reply in replies] == ["a", "Bye", "ok"]
    assert [stand_in.reply(turn, "q7").text for turn in turns] == ["Seven", "ok", "ok"]
    assert list(stand_in.notices()) == []


def test_a_scripted_tool_must_be_offered_by_some_request():
    stand_in = StandIn([], {None: [Line("s:1", tool="a")]})
    assert stand_in.reply(conversation(["b"]), None).text == "ok"
    with pytest.raises(Problem, match="s:1: no request offered the tool a"):
        stand_in.expect_all_answered()
    stand_in.reply(conversation(["a"]), None)
    stand_in.expect_all_answered()
