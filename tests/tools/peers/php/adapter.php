<?php

// An adapter for json_encode over arrays that ksort has sorted.

function sorted(mixed $value): mixed
{
    if (!is_array($value)) {
        return $value;
    }
    ksort($value);
    return array_map('sorted', $value);
}

function answer(array $request): array
{
    if ($request['op'] === 'hello') {
        return ['result' => ['protocol' => 1, 'name' => 'json_encode', 'ops' => ['canonicalize']]];
    }
    try {
        $value = json_decode(base64_decode($request['json_base64']), true, flags: JSON_THROW_ON_ERROR);
        $flags = JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE | JSON_THROW_ON_ERROR;
        return ['result' => base64_encode(json_encode(sorted($value), $flags))];
    } catch (JsonException $error) {
        return ['refused' => $error->getMessage()];
    }
}

while (($line = fgets(STDIN)) !== false) {
    $request = json_decode($line, true);
    echo json_encode(['id' => $request['id']] + answer($request)), "\n";
}
