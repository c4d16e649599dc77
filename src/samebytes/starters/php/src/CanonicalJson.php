<?php

declare(strict_types=1);

namespace LlmFingerprint;

/**
 * `canonicalize` and `fingerprint`. Ids such as REF-1 name clauses of the samebytes spec.
 *
 * Each value is written as soon as it is read. No tree is built and no pattern runs over a string,
 * so a large body stays clear of memory_limit and of PCRE's limits.
 */
final class CanonicalJson
{
    private const MAX_DEPTH = 100; // RULE-4
    private const SPACE = " \t\n\r";
    private const LITERALS = ['t' => 'true', 'f' => 'false', 'n' => 'null'];
    // STR-2, STR-3
    private const AS_ITSELF = JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE | JSON_UNESCAPED_LINE_TERMINATORS;

    private int $at;

    private function __construct(private readonly string $json)
    {
        $this->at = str_starts_with($json, "\u{FEFF}") ? 3 : 0;
    }

    /**
     * The RFC 8785 form of one JSON text.
     *
     * @throws Refusal
     */
    public static function canonicalize(string $json): string
    {
        $reader = new self($json);
        $canonical = $reader->value(0);
        if ($reader->peek() !== '') {
            $reader->refuse('expected the end of the text'); // REF-4
        }
        return $canonical;
    }

    /**
     * "sha256:" and the digest of the canonical bytes (FP-1).
     *
     * @throws Refusal
     */
    public static function fingerprint(string $json): string
    {
        return 'sha256:' . hash('sha256', self::canonicalize($json));
    }

    private function value(int $depth): string
    {
        $first = $this->peek();
        return match ($first) {
            '"' => json_encode($this->string(), self::AS_ITSELF),
            '{' => $this->object($depth + 1),
            '[' => $this->array($depth + 1),
            't', 'f', 'n' => $this->literal(self::LITERALS[$first]),
            default => $this->number(),
        };
    }

    private function object(int $depth): string
    {
        $members = [];
        for ($more = $this->open('}', $depth); $more; $more = $this->next('}')) {
            $name = $this->peek() === '"' ? $this->string() : $this->refuse('expected a name');
            // KEY-1: UTF-8 sorts as UTF-16 does once the lead bytes of U+E000 to U+FFFF come last.
            $order = strtr($name, "\xEE\xEF", "\xF5\xF6");
            if (isset($members[$order])) {
                $this->refuse('an object repeats a name', 'duplicate-name'); // REF-3
            }
            if ($this->peek() !== ':') {
                $this->refuse('expected :');
            }
            $this->at++;
            $members[$order] = json_encode($name, self::AS_ITSELF) . ':' . $this->value($depth);
        }
        ksort($members, SORT_STRING); // KEY-4: PHP has made "10" an integer
        return '{' . implode(',', $members) . '}';
    }

    private function array(int $depth): string
    {
        $text = '[';
        $comma = '';
        for ($more = $this->open(']', $depth); $more; $more = $this->next(']')) {
            $text .= $comma . $this->value($depth); // ARR-1
            $comma = ',';
        }
        $text .= ']';
        return $text;
    }

    /** Steps into a container, and says whether it has an item. */
    private function open(string $closer, int $depth): bool
    {
        if ($depth > self::MAX_DEPTH) {
            $this->refuse('nesting is deeper than ' . self::MAX_DEPTH, 'too-deep');
        }
        $this->at++;
        return $this->peek() !== $closer || $this->next($closer);
    }

    /** Steps over a comma or the closer, and says whether an item follows. */
    private function next(string $closer): bool
    {
        $mark = $this->peek();
        if ($mark !== ',' && $mark !== $closer) {
            $this->refuse("expected , or $closer");
        }
        $this->at++;
        return $mark === ',';
    }

    /** The decoded string. It ends at the first quote after an even number of backslashes. */
    private function string(): string
    {
        $end = $this->at;
        do {
            $end = strpos($this->json, '"', $end + 1) ?: $this->refuse('a string has no end');
            $backslashes = 0;
            while ($this->json[$end - $backslashes - 1] === '\\') {
                $backslashes++;
            }
        } while ($backslashes % 2 === 1);

        // STR-1, REF-1, REF-5
        return json_decode($this->take($end + 1 - $this->at)) ?? match (json_last_error()) {
            JSON_ERROR_UTF16 => $this->refuse('a string has a lone surrogate', 'lone-surrogate'),
            default => $this->refuse('a string is malformed'),
        };
    }

    private function literal(string $word): string
    {
        return $this->take(strlen($word)) === $word ? $word : $this->refuse("expected $word");
    }

    private function number(): string
    {
        $token = $this->take(strspn($this->json, '0123456789.-e+E', $this->at));
        return Number::canonical($token) ?? $this->refuse('expected a value');
    }

    /** Skips white space (DOC-2), and gives the next byte, or '' at the end. */
    private function peek(): string
    {
        $this->at += strspn($this->json, self::SPACE, $this->at);
        return $this->json[$this->at] ?? '';
    }

    private function take(int $length): string
    {
        $this->at += $length;
        return substr($this->json, $this->at - $length, $length);
    }

    private function refuse(string $message, string $reason = 'invalid-json'): never
    {
        throw new Refusal($reason, "$message, near byte $this->at");
    }
}
