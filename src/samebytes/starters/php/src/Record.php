<?php

declare(strict_types=1);

namespace LlmFingerprint;

/** What to log for one call: the record of the samebytes spec. It holds no prompt text. */
final class Record
{
    /**
     * No body makes it throw. One with no fingerprint gets a null `request_fp`, and `refused` says why.
     *
     * @param string $body the bytes that were sent, not the array that they were made from
     * @param string|array|null $response its body, as JSON, server-sent events or a decoded array; null if none came
     * @return array<string, mixed> for json_encode
     */
    public static function of(string $body, string|array|null $response = null, ?string $templateVersion = null): array
    {
        $record = [
            'request_fp' => null,
            'template_version' => $templateVersion,
            'requested_model' => self::model(self::parse($body)),
            'response_model' => null,
        ];
        try {
            $record['request_fp'] = CanonicalJson::fingerprint($body);
        } catch (Refusal $refusal) {
            $record['refused'] = $refusal->reason;
        }
        foreach (self::events($response) as $event) {
            foreach (self::parts($event) as $part) {
                $record['response_model'] = self::model($part) ?? $record['response_model'];
                foreach (is_array($part['usage'] ?? null) ? $part['usage'] : [] as $name => $tokens) {
                    if ($tokens !== null) {
                        $record['usage'][$name] = $tokens;
                    }
                }
            }
        }
        return $record;
    }

    /** The whole response if it is JSON, and otherwise each server-sent event, by WHATWG's HTML standard. */
    private static function events(string|array|null $response): iterable
    {
        if (!is_string($response)) {
            yield $response;
            return;
        }
        $text = preg_replace(['/^\xEF\xBB\xBF/', '/\r\n?/'], ['', "\n"], $response);
        yield self::parse($text);
        foreach (explode("\n\n", $text) as $event) {
            preg_match_all('/^data:(.*)/m', $event, $data);
            yield self::parse(implode("\n", $data[1]));
        }
    }

    /** json_decode refuses a lone surrogate, so a second try spoils every surrogate's escape. */
    private static function parse(string $text): mixed
    {
        return json_decode($text, true) ?? json_decode(str_ireplace('\ud', '\u0', $text), true);
    }

    /** Anthropic's events wrap a "message" or name a fallback, and those of OpenAI Responses wrap a "response". */
    private static function parts(mixed $event): array
    {
        if (!is_array($event)) {
            return [];
        }
        $block = $event['content_block'] ?? null;
        $fallback = ($block['type'] ?? null) === 'fallback' ? $block['to'] ?? null : null;
        return array_filter([$event, $event['message'] ?? null, $event['response'] ?? null, $fallback], 'is_array');
    }

    private static function model(mixed $part): ?string
    {
        $model = $part['model'] ?? null;
        return is_string($model) && $model !== '' ? $model : null;
    }
}
