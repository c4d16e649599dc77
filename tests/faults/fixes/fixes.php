<?php

// Each line out is a trial: see test_fixes.py.

function trial(string $fault, string $text, callable ...$ways): void
{
    $answers = array_map(function (callable $way) use ($text): string {
        try {
            return bin2hex($way($text));
        } catch (JsonException) {
            return 'refused';
        }
    }, $ways);
    echo implode(' ', [$fault, bin2hex($text), ...$answers]), "\n";
}

function again(int $flags = 0, bool $arrays = true, ?int $sort = null): callable
{
    return function (string $text) use ($flags, $arrays, $sort): string {
        $value = json_decode($text, $arrays, flags: JSON_THROW_ON_ERROR);
        if ($sort !== null) {
            ksort($value, $sort);
        }
        return json_encode($value, $flags);
    };
}

$both = again(JSON_UNESCAPED_UNICODE | JSON_UNESCAPED_LINE_TERMINATORS);
trial('escapes-non-ascii', '"\u00e9\u2028"', again(), $both);
trial('escapes-line-separators', '"\u2028"', again(JSON_UNESCAPED_UNICODE), $both);
trial('escapes-line-separators', '"\u2028"', again(JSON_UNESCAPED_LINE_TERMINATORS), $both);
trial('escapes-slash', '"a/b"', again(), again(JSON_UNESCAPED_SLASHES));
trial('sorts-numeric-keys-by-value', '{"10":1,"9":2}', again(sort: SORT_REGULAR), again(sort: SORT_STRING));
trial('sorts-by-code-point', '{"\ud83e\udd8a":1,"\uff5e":2}', again(JSON_UNESCAPED_UNICODE, sort: SORT_STRING));
trial('empty-object-as-array', '{}', again());
trial('counted-object-as-array', '{"0":1}', again());
trial('refuses-names-starting-with-nul', '{"\u0000a":1}', again(arrays: false));
