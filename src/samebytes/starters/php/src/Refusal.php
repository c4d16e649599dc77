<?php

declare(strict_types=1);

namespace LlmFingerprint;

/** The input is invalid. The message never quotes it, so it is safe to log. */
final class Refusal extends \InvalidArgumentException
{
    /** @param string $reason the spec's code, such as "lone-surrogate" */
    public function __construct(public readonly string $reason, string $message)
    {
        parent::__construct($message);
    }
}
