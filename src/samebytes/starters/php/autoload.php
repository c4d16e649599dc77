<?php

// Stands in for Composer's autoloader, in the adapter and the tests.

declare(strict_types=1);

spl_autoload_register(function (string $class): void {
    if (str_starts_with($class, 'LlmFingerprint\\')) {
        require __DIR__ . '/src/' . substr($class, strlen('LlmFingerprint\\')) . '.php';
    }
});
