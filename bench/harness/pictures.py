"""How far our picture is from a rival's, beside how far the rival's two seeds are from each other."""

from dataclasses import asdict

from harness.report import Column, Row
from harness.scoring import Score

PICTURE_COLUMNS = [
    Column("brightness", "Brightness", ".4f"),
    Column("brightness_between_its_seeds", "Between its seeds", ".4f"),
    Column("error", "Error", ".4f"),
    Column("error_between_its_seeds", "Between its seeds", ".4f"),
    Column("same_picture", "Same picture"),
]


def picture_figures(score: Score, between_its_seeds: Score) -> Row:
    return {
        **asdict(score),
        "brightness_between_its_seeds": between_its_seeds.brightness,
        "error_between_its_seeds": between_its_seeds.error,
    }
