"""A measurement beside its target."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    unit: str
    at_most: float | None = None
    at_least: float | None = None

    @property
    def met(self) -> bool:
        low_enough = self.at_most is None or self.value <= self.at_most
        return low_enough and (self.at_least is None or self.value >= self.at_least)

    def __str__(self) -> str:
        bounds = {"at most": self.at_most, "at least": self.at_least}
        target = ", ".join(
            f"{kind} {index:g}" for kind, index in bounds.items() if index is not None
        )
        row = f"{self.name:48} {self.value:9.4g} {self.unit:10} {target and f'target: {target}'}"
        return row.rstrip() if self.met else f"{row}  MISSED"
