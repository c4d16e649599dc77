<?php

declare(strict_types=1);

namespace LlmFingerprint\Tests;

use LlmFingerprint\CanonicalJson;
use LlmFingerprint\Chains;
use LlmFingerprint\Refusal;
use PHPUnit\Framework\TestCase;

/** PHP's settings and limits, and inputs that no vector can carry. */
final class EdgesTest extends TestCase
{
    public function testThePrecisionSettingsPlayNoPart(): void
    {
        $this->iniSet('precision', '5');
        $this->iniSet('serialize_precision', '17');
        self::assertSame('[0.1,0.30000000000000004]', CanonicalJson::canonicalize('[1e-1,0.30000000000000004]'));
    }

    public function testALargeBodyFitsTheDefaultLimits(): void
    {
        $this->iniSet('memory_limit', '128M');
        $body = '["' . str_repeat('a\n', 2_000_000) . '"' . str_repeat(',{"a":[1]}', 300_000) . ']';
        self::assertSame('sha256:' . hash('sha256', $body), CanonicalJson::fingerprint($body));
    }

    public function testAnExponentPastPhpsCapIsRead(): void
    {
        self::assertSame('15', CanonicalJson::canonicalize('0.' . str_repeat('0', 30_000) . '15e30002'));
    }

    /** @dataProvider refusals */
    public function testItRefuses(\Closure $action): void
    {
        $this->expectException(Refusal::class);
        $action();
    }

    public static function refusals(): array
    {
        $half = "\xED\xA0\xBD";
        $deep = str_repeat('[', 100_000) . str_repeat(']', 100_000);
        return [
            'hostile nesting' => [fn () => CanonicalJson::canonicalize($deep)],
            'a lone surrogate in a source' => [fn () => Chains::chain([['source' => "$half::A", 'content' => '']])],
            'a lone surrogate in a content' => [fn () => Chains::chain([['source' => 'A', 'content' => $half]])],
            'a lone surrogate in the tools' => [fn () => Chains::chain([], $half)],
        ];
    }
}
