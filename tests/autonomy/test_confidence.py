import pytest

from autonomy.confidence import capped
from autonomy.terms import TurnKind

ACTION, INFORMATION, MIXED = TurnKind.ACTION, TurnKind.INFORMATION, TurnKind.MIXED


@pytest.mark.parametrize(
    ("kind", "match", "percent"),
    [
        (ACTION, None, 97),
        (ACTION, 0.1, 97),
        (INFORMATION, 0.55, 97),
        (INFORMATION, 0.549, 55),
        (INFORMATION, None, 45),
        (MIXED, 0.55, 97),
        (MIXED, 0.549, 65),
        (MIXED, None, 65),
    ],
)
def test_each_row_of_the_caps_table(kind, match, percent):
    assert capped(0.97, kind, match) == percent
    assert capped(0.29, kind, match) == 29, "a score is never raised"


def test_nearly_the_threshold_is_not_rounded_up_to_it():
    assert capped(0.799, INFORMATION, 1) == 79
