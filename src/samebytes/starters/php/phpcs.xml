<?xml version="1.0"?>
<ruleset name="LlmFingerprint">
  <rule ref="PSR12"/>
  <file>adapter.php</file>
  <file>autoload.php</file>
  <file>src</file>
  <file>tests</file>
</ruleset>
