<?php
// Two habits of PHP ports: JSON objects are decoded as objects, and names are compared with ==.
// With the argument `careful` it has neither. It is only as complete as test_mistakes.py needs.

$careful = $argv[1] === 'careful';

function canonicalize(string $text, bool $careful): string
{
    return base64_encode(json_encode(json_decode($text, $careful, flags: JSON_THROW_ON_ERROR)));
}

function chain(array $fragments, bool $careful): array
{
    [$names, $contents, $links] = [[], [], []];
    foreach ($fragments as ['source' => $source, 'content' => $content]) {
        $at = array_search(strtolower($source), $names, $careful);
        $at = $at === false ? array_push($names, strtolower($source)) - 1 : $at;
        $contents[$at][] = $content;
    }
    foreach ($names as $at => $name) {
        $links[] = ['name' => $name, 'digest' => hash('sha256', implode("\n\n", $contents[$at]))];
    }
    $digests = implode(array_column($links, 'digest'));
    return [...$links, ['name' => 'prefix', 'digest' => hash('sha256', $digests)]];
}

while ($line = fgets(STDIN)) {
    $request = json_decode($line, true);
    try {
        $answer = ['result' => match ($request['op']) {
            'hello' => ['protocol' => 1, 'name' => 'mistaken', 'ops' => ['canonicalize', 'chain']],
            'canonicalize' => canonicalize(base64_decode($request['json_base64']), $careful),
            'chain' => chain($request['fragments'], $careful),
        }];
    } catch (JsonException $error) {
        $answer = ['refused' => $error->getMessage()];
    }
    echo json_encode(['id' => $request['id'], ...$answer]), "\n";
}
