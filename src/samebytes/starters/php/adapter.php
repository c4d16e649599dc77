<?php

// Speaks the samebytes adapter protocol: one JSON request a line in, one answer a line out.

declare(strict_types=1);

use LlmFingerprint\CanonicalJson;
use LlmFingerprint\Chains;
use LlmFingerprint\Refusal;

require __DIR__ . '/autoload.php';

ini_set('display_errors', 'stderr'); // standard output is for answers alone
ini_set('memory_limit', '1G'); // a request is held as a line, as base64 and as text

$jsonText = fn (array $request) => base64_decode($request['json_base64'], true);

$operations = [
    'canonicalize' => fn (array $request) => base64_encode(CanonicalJson::canonicalize($jsonText($request))),
    'fingerprint' => fn (array $request) => CanonicalJson::fingerprint($jsonText($request)),
    'chain' => fn (array $request) => Chains::chain($request['fragments'], $request['tool_serial']),
    'invalidation' => fn (array $request) => Chains::invalidation($request['current'], $request['previous']),
    'divergence' => fn (array $request) => Chains::divergence($request['current'], $request['previous']),
];

$hello = ['protocol' => 1, 'name' => 'php-starter', 'version' => '0.1.0', 'ops' => array_keys($operations)];

while (($line = fgets(STDIN)) !== false) {
    $request = null;
    try {
        $request = json_decode($line, true, flags: JSON_THROW_ON_ERROR);
        $answer = match (true) {
            $request['op'] === 'hello' => ['result' => $hello],
            isset($operations[$request['op']]) => ['result' => $operations[$request['op']]($request)],
            default => ['error' => "unknown operation: {$request['op']}"],
        };
    } catch (Refusal $refusal) {
        $answer = ['refused' => $refusal->getMessage()];
    } catch (Throwable $error) {
        $answer = ['error' => $error::class . ': ' . $error->getMessage()];
    }
    echo json_encode(['id' => $request['id'] ?? null, ...$answer], JSON_UNESCAPED_SLASHES | JSON_THROW_ON_ERROR), "\n";
}
