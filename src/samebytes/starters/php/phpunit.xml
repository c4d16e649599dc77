<?xml version="1.0"?>
<phpunit bootstrap="autoload.php" cacheResult="false" failOnRisky="true" failOnWarning="true">
  <testsuite name="all">
    <directory>tests</directory>
  </testsuite>
</phpunit>
