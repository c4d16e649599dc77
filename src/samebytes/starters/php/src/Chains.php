<?php

declare(strict_types=1);

namespace LlmFingerprint;

/**
 * `chain`, `invalidation` and `divergence`. Ids such as CHAIN-1 name clauses of the samebytes spec.
 *
 * A name may look like a number. PHP makes the key "10" an integer, and "1e1" == "10" is true, so
 * names are never read back from keys, and are compared with ===.
 *
 * @phpstan-type Link array{name: string, digest: string}
 */
final class Chains
{
    private const PREFIX = 'prefix';
    private const TOOLS = 'tool_schemas';

    /**
     * A link for each category of the prompt, one for the tools, and one over them all.
     *
     * @param list<array{source: string, content: string}> $fragments
     * @return list<Link>
     * @throws Refusal
     */
    public static function chain(array $fragments, ?string $toolSerial = null): array
    {
        $groups = [];
        foreach ($fragments as ['source' => $source, 'content' => $content]) {
            $name = self::category($source);
            $groups[$name] ??= [$name, []]; // CHAIN-3
            $groups[$name][1][] = $content;
        }
        $links = [];
        foreach ($groups as [$name, $contents]) {
            $links[] = self::link($name, implode("\n\n", $contents)); // CHAIN-4
        }
        if ($toolSerial !== null) {
            $links[] = self::link(self::TOOLS, $toolSerial); // CHAIN-5
        }
        if ($links !== []) {
            $links[] = self::link(self::PREFIX, implode(array_column($links, 'digest'))); // CHAIN-6
        }
        return $links;
    }

    /**
     * The name of a link that differs, comparing by name.
     *
     * @param list<Link> $current
     * @param list<Link>|null $previous
     */
    public static function invalidation(array $current, ?array $previous): ?string
    {
        if ($previous === null) {
            return null; // INV-1
        }
        [$now, $before] = [self::parts($current), self::parts($previous)];
        $digests = array_column($before, 'digest', 'name');
        foreach ($now as ['name' => $name, 'digest' => $digest]) {
            if (($digests[$name] ?? null) !== $digest) {
                return $name; // INV-2
            }
        }
        return self::namesOnlyIn($before, $now)[0] ?? null; // INV-3, INV-4
    }

    /**
     * Where two chains part and how, comparing by position.
     *
     * @param list<Link> $current
     * @param list<Link>|null $previous
     * @return array{index: int, category: string, kind: string}|null
     */
    public static function divergence(array $current, ?array $previous): ?array
    {
        [$now, $before] = [self::parts($current), self::parts($previous ?? $current)];
        if (array_column($now, 'digest') === array_column($before, 'digest')) {
            return null; // DIV-1
        }
        $index = 0;
        while (($now[$index]['digest'] ?? null) === ($before[$index]['digest'] ?? null)) {
            $index++; // DIV-2
        }
        [$c, $p] = [$now[$index]['name'] ?? null, $before[$index]['name'] ?? null];
        [$added, $removed] = [self::namesOnlyIn($now, $before), self::namesOnlyIn($before, $now)];
        [$kind, $category] = match (true) {
            $c === $p => ['changed', $c], // DIV-3
            in_array($p, $removed, true) => ['removed', $p], // DIV-4
            in_array($c, $added, true) => ['added', $c], // DIV-5
            $c === null => ['removed', $removed[0]], // DIV-6
            $p === null => ['added', $added[0]], // DIV-7
            default => ['moved', $c], // DIV-8
        };
        return ['index' => $index, 'category' => $category, 'kind' => $kind];
    }

    private static function category(string $source): string
    {
        $pieces = array_filter(explode('::', self::utf8($source)), fn (string $piece) => $piece !== ''); // CHAIN-1
        // CHAIN-2: one at a time, because from PHP 8.3 a sigma's lower case depends on its neighbours.
        $letters = mb_str_split(array_pop($pieces) ?? '', 1, 'UTF-8');
        $name = implode(array_map(fn (string $letter) => mb_strtolower($letter, 'UTF-8'), $letters));
        if ($name === self::PREFIX || $name === self::TOOLS) {
            throw new Refusal('reserved-category', "the category $name is reserved"); // CHAIN-7
        }
        return $name;
    }

    private static function link(string $name, string $text): array
    {
        return ['name' => $name, 'digest' => hash('sha256', self::utf8($text))];
    }

    private static function utf8(string $text): string
    {
        return mb_check_encoding($text, 'UTF-8')
            ? $text
            : throw new Refusal('lone-surrogate', 'the text is not UTF-8'); // CHAIN-7
    }

    private static function parts(array $links): array
    {
        return array_values(array_filter($links, fn (array $link) => $link['name'] !== self::PREFIX));
    }

    private static function namesOnlyIn(array $these, array $those): array
    {
        return array_values(array_diff_key(array_column($these, 'name', 'name'), array_column($those, 'name', 'name')));
    }
}
