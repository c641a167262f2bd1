"""Time to equal noise, without the worst 0.1% of pixels and with them."""

from dataclasses import dataclass
from statistics import geometric_mean

from harness.report import Column, Report, Row
from harness.scoring import Floats, Scorer


@dataclass(frozen=True)
class Cost:
    seconds: float
    noise: float
    noise_with_fireflies: float | None = None  # unknown for a render of which only the figures were kept

    @staticmethod
    def of(images: list[Floats], seconds: float, scorer: Scorer) -> "Cost":
        """The two images differ only in their seed, and each took `seconds`."""
        return Cost(seconds, scorer.noise(*images), scorer.noise_with_fireflies(*images))

    @property
    def value(self) -> float:
        return self.noise * self.seconds

    @property
    def value_with_fireflies(self) -> float | None:
        return None if self.noise_with_fireflies is None else self.noise_with_fireflies * self.seconds

    def figures(self, prefix: str = "") -> Row:
        return {
            f"{prefix}seconds": self.seconds,
            f"{prefix}noise": self.noise,
            f"{prefix}noise_with_fireflies": self.noise_with_fireflies,
            f"{prefix}cost": self.value,
            f"{prefix}cost_with_fireflies": self.value_with_fireflies,
        }


def both_ways(key: str, heading: str, style: str) -> list[Column]:
    return [Column(key, heading, style), Column(f"{key}_with_fireflies", "With fireflies", style)]


def compare_costs(ours: Cost, theirs: Cost, their_prefix: str) -> Row:
    row = ours.figures() | theirs.figures(their_prefix) | {"speed_up": theirs.value / ours.value}
    if ours.value_with_fireflies and theirs.value_with_fireflies:
        row["speed_up_with_fireflies"] = theirs.value_with_fireflies / ours.value_with_fireflies
    return row


def report_mean(report: Report, name: str, rows: list[Row], target: float | None, key: str = "speed_up") -> None:
    """The geometric mean both ways. The target is for the figure without fireflies, which is the steadier."""
    name = f"{name}, geometric mean of {len(rows)}"
    mean = geometric_mean(row[key] for row in rows)
    if target is None:
        report.without_target(name, mean)
    else:
        report.at_least(name, mean, target)
    if all(values := [row.get(f"{key}_with_fireflies", 0) for row in rows]):
        report.without_target(f"{name}, with fireflies", geometric_mean(values))
    report.note('Noise leaves out the worst 0.1% of pixels; "with fireflies" leaves them in.')
