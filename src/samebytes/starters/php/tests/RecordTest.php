<?php

declare(strict_types=1);

namespace LlmFingerprint\Tests;

use LlmFingerprint\Record;
use PHPUnit\Framework\TestCase;

final class RecordTest extends TestCase
{
    /** @dataProvider responses */
    public function testItReadsTheResponse(string|array|null $response, array $expected): void
    {
        $sent = [
            'request_fp' => 'sha256:' . hash('sha256', '{"model":"asked","temperature":1}'),
            'template_version' => 't@1',
            'requested_model' => 'asked',
        ];
        self::assertSame($sent + $expected, Record::of('{"temperature": 1.0, "model": "asked"}', $response, 't@1'));
    }

    public static function responses(): array
    {
        $served = ['response_model' => 'served', 'usage' => ['in' => 3, 'out' => 9]];
        $reply = '{"model":"served","usage":{"in":3,"out":9}}';
        $anthropic = <<<'EVENTS'
            event: message_start
            data: {"message":{"model":"first","usage":{"in":3,"out":1}}}

            data: {"content_block":{"type":"fallback","to":{"model":"served"}}}

            data: {"usage":{"in":null,"out":9}}
            EVENTS;
        $standard = "\u{FEFF}data: {\"model\":\n: a comment\ndata: \"served\",\"text\":\"\\ud83e\"}\n\n"
            . "data:{\"usage\":{\"in\":3,\"out\":9}}\n\n";
        return [
            'events by the standard, with LF' => [$standard, $served],
            'events by the standard, with CR' => [strtr($standard, "\n", "\r"), $served],
            'events by the standard, with CRLF' => [str_replace("\n", "\r\n", $standard), $served],
            'JSON' => [$reply, $served],
            'an array' => [json_decode($reply, true), $served],
            'a Chat stream' => ["data: $reply\r\n\r\ndata: {\"model\":\"\"}\r\n\r\ndata: [DONE]\r\n\r\n", $served],
            'a Responses stream' => ["data:{\"response\":$reply}\n\n", $served],
            'an Anthropic stream' => [$anthropic, $served],
            'none' => [null, ['response_model' => null]],
            'an error page' => ["<h1>502 \xFF</h1>", ['response_model' => null]],
            'other shapes' => ['{"model":7,"usage":"x","message":"m","content_block":"b"}', ['response_model' => null]],
        ];
    }

    public function testAPromptCutInsideAnEmojiStillNamesItsModel(): void
    {
        self::assertSame('m', Record::of('{"model":"m","input":"\ud83e"}')['requested_model']);
    }

    public function testABodyWithNoFingerprintLeavesATrace(): void
    {
        $bodies = [
            'lone-surrogate' => '{"input":"secret \ud83d"}',
            'non-finite-number' => '[1e400]',
            'duplicate-name' => '{"a":1,"a":1}',
            'invalid-json' => '[1,',
            'too-deep' => str_repeat('[', 101) . str_repeat(']', 101),
        ];
        foreach ($bodies as $code => $body) {
            $record = Record::of($body, '{"model":"served"}');
            self::assertSame([null, 'served'], [$record['request_fp'], $record['response_model']]);
            self::assertSame($code, $record['refused']);
        }
    }
}
