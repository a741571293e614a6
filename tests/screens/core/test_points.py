import pytest

from bot.screens.core.language import speaking
from bot.screens.core.words import points


@pytest.mark.parametrize(
    ("language", "written"),
    [
        ("en-US", ["22.3", "66.67", "1,000"]),
        ("es-ES", ["22,3", "66,67", "1.000"]),
        ("pt-BR", ["22,3", "66,67", "1.000"]),
    ],
)
def test_a_score_keeps_its_decimals_in_every_language(language, written):
    with speaking(language):
        assert [points(each) for each in (22.3, 200 / 3, 1000)] == written
