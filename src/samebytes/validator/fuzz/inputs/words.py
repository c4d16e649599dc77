"""Characters, strings and names that some code treats specially."""


def _each(words: str) -> list[str]:
    return words.split()


EDGE_CHARACTERS = (
    "aAbZ_019 \"\\/<>&'=`\x00\x01\b\t\n\v\f\r\x1b\x1f\x7f\x80\x85\xa0\xdf\xe9\u0130\u0301\u07ff"
    "\u0800\u200b\u2028\u2029\u212b\ud7ff\ue000\ufb01\ufeff\uff5e\ufffd\uffff\U00010000\U0001f98a"
    "\U0010ffff"
)
STRINGS = [
    *_each("a A b ab 0 9 10 -1 01 1.0 1e1 1e-07 4294967295 null true NaN undefined None auto"),
    *_each("2026-01-01T00:00:00.000Z 2026-01-01T01:00:00+01:00 ann@example.com 4111111111111111"),
    *_each("data:image/png;base64,AA+/ HTTPS://Example.com:443/?b=1&a=2 %s%% ${a}$& {{a}} &amp;"),
    *_each("<think>a</think> <|endoftext|> /*a*/ [1,] \\u0041 \uff5e \U0001f98a e\u0301 \xe9"),
    *("", " ", "a b", " a  b ", "a\r\n", "\n\n", '{"b": 1.0, "a": 2}', "Bearer " + "x" * 24),
    "sk-" + "x" * 48,
]

SETTINGS = _each("""
    stream stream_options user metadata store seed n stop temperature top_p top_k min_p max_tokens
    max_completion_tokens max_output_tokens reasoning_effort reasoning thinking verbosity
    service_tier prompt_cache_key prompt_cache_retention safety_identifier cache_control logprobs
    top_logprobs logit_bias frequency_penalty presence_penalty response_format tool_choice
    parallel_tool_calls previous_response_id include instructions system stop_sequences betas
    anthropic_version generationConfig safetySettings inferenceConfig keep_alive extra_body
    extra_headers timeout provider
""")
SCHEMA_KEYWORDS = _each("""
    $schema $id $ref $defs $comment definitions title description default examples deprecated type
    enum const required properties additionalProperties items anyOf oneOf allOf nullable format
    pattern minimum maximum minLength maxItems strict readOnly x-order
""")
LANGUAGE_NAMES = [
    *_each("""
        __proto__ toJSON constructor prototype hasOwnProperty toString length then json_class
        __class__ __dict__ self class $type $values @type $date $oid _private _empty_ << a.b a[0]
    """),
    *("\0a", "\0*\0a"),
]
SCRUBBED_NAMES = _each("""
    api_key apiKey x-api-key authorization Authorization password secret token access_token cookie
    email id request_id trace_id session_id timestamp created_at nonce signature request_fp
""")
NAMES = ["model", "messages", *SETTINGS, *SCHEMA_KEYWORDS, *LANGUAGE_NAMES, *SCRUBBED_NAMES]

# Names that are sorted rightly only by UTF-16 unit, unescaped, and as text.
HARD_TO_SORT = [
    ["\ud7ff", "\ue000", "\uff5e", "\U00010000", "\U0001f98a", "a\uff5e", "a\U0001f98a"],
    ["0", "9", "10", "1e1", "-1", "01", "1.5", "4294967294", "4294967295", "", "a"],
    ["a", "A", "b", "B", "_", "aa", "a b", "a!", "\xe9", "e\u0301", "z"],
    ["\n", "\r", "\t", "\x01", "\x1f", '"', "\\", "#", "A", "a", "\x7f", "\x80"],
    ["__proto__", "toJSON", "constructor", "length", "z", "a"],
]

SOURCE_PIECES = [
    *_each("A b Memory :: :: : . I 0 2 10 1e1 __proto__ Constructor"),
    *_each("\u03a3 \u0130 \u1e9e \xdf \xc9 \u212a \U00010400"),
    *(" ", "\n"),
]
CATEGORIES = ["a", "b", "c", "ab", "", "0", "2", "10", "1e1", "__proto__", "constructor"]
