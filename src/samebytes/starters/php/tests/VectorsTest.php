<?php

declare(strict_types=1);

namespace LlmFingerprint\Tests;

use LlmFingerprint\CanonicalJson;
use LlmFingerprint\Chains;
use LlmFingerprint\Refusal;
use PHPUnit\Framework\TestCase;

/** Runs every vendored vector. */
final class VectorsTest extends TestCase
{
    private const ROOT = __DIR__ . '/..';
    private const EXPECTED_MEMBER = ['canonicalize' => 'canonical', 'fingerprint' => 'fingerprint'];

    /** @dataProvider cases */
    public function testVector(array $vector, string $op): void
    {
        if (array_intersect([$vector['id'], "{$vector['id']} $op"], self::knownFailures()) === []) {
            self::verify($vector, $op);
            return;
        }
        try {
            self::verify($vector, $op);
        } catch (\Throwable) {
            $this->addToAssertionCount(1);
            return;
        }
        self::fail('a known failure passes');
    }

    public function testEachKnownFailureNamesAVector(): void
    {
        $cases = iterator_to_array(self::cases());
        $ids = array_column(array_column($cases, 0), 'id');
        self::assertSame([], array_diff(self::knownFailures(), $ids, array_keys($cases)));
    }

    public static function cases(): \Generator
    {
        $manifest = json_decode(file_get_contents(self::ROOT . '/vectors/manifest.json'), true);
        foreach ($manifest['files'] as $name => $digest) {
            $bytes = file_get_contents(self::ROOT . "/vectors/$name");
            if (hash('sha256', $bytes) !== $digest) {
                throw new \RuntimeException("$name does not match the manifest");
            }
            ['kind' => $kind, 'vectors' => $vectors] = json_decode($bytes, true, flags: JSON_THROW_ON_ERROR);
            foreach ($vectors as $vector) {
                foreach ($kind === 'json' ? ['canonicalize', 'fingerprint'] : [$kind] as $op) {
                    yield "{$vector['id']} $op" => [$vector, $op];
                }
            }
        }
    }

    private static function perform(string $op, array $input): mixed
    {
        return match ($op) {
            'canonicalize' => CanonicalJson::canonicalize($input['json'] ?? base64_decode($input['json_base64'])),
            'fingerprint' => CanonicalJson::fingerprint($input['json'] ?? base64_decode($input['json_base64'])),
            'chain' => Chains::chain($input['fragments'], $input['tool_serial']),
            'invalidation' => Chains::invalidation($input['current'], $input['previous']),
            'divergence' => Chains::divergence($input['current'], $input['previous']),
        };
    }

    private static function verify(array $vector, string $op): void
    {
        ['input' => $input, 'expect' => $expect] = $vector;
        try {
            $actual = self::perform($op, $input);
        } catch (Refusal $refusal) {
            self::assertArrayHasKey('refused', $expect, $refusal->getMessage());
            return;
        }
        self::assertArrayNotHasKey('refused', $expect, 'it was not refused');
        self::assertSame($expect[self::EXPECTED_MEMBER[$op] ?? 'result'], $actual);
    }

    private static function knownFailures(): array
    {
        $path = self::ROOT . '/known-failures.txt';
        $lines = is_file($path) ? preg_replace(['/^\xEF\xBB\xBF|#.*/', '/\s+/'], ' ', file($path)) : [];
        return array_filter(array_map('trim', $lines));
    }
}
