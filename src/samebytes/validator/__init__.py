"""Hold an implementation to the vectors: targets, verdicts, fuzzing and reports."""
