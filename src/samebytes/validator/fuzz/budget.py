"""How much fuzzing to do."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field


@dataclass
class Budget:
    """It ends at whichever limit comes first. Steps of shrinking do not count as inputs."""

    seconds: float
    inputs: float
    show: Callable[[float], None]
    tried: int = 0
    started: float = field(default_factory=time.monotonic)

    def used(self) -> float:
        """From 0 to 1, and then beyond."""
        return max((time.monotonic() - self.started) / self.seconds, self.tried / self.inputs)

    def overtime(self) -> float:
        return time.monotonic() - self.started - self.seconds

    def spend(self, inputs: int) -> None:
        self.tried += inputs
        self.show(self.used())
