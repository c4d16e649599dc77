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
            'requested_model' => self::model(json_decode($body, true)),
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

    private static function events(string|array|null $response): iterable
    {
        $whole = is_string($response) ? json_decode($response, true) : $response;
        if ($whole !== null || $response === null) {
            yield $whole;
            return;
        }
        foreach (explode("\n", $response) as $line) {
            if (str_starts_with($line, 'data:')) {
                yield json_decode(substr($line, strlen('data:')), true);
            }
        }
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
