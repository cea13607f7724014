import pytest

from pdpsim import PdpError
from pdpsim.model.values import choose, locate, to_integer, to_name, to_number

NAMES = ["p10", "p1", "Mike", "Ike", "7", "2024"]


@pytest.mark.parametrize(
    ("key", "row"), [("p1", 1), ("P10", 0), ("mi", 2), ("3", 3), (4, 4), ("7", 4), ("2024", 5)]
)
def test_a_key_is_a_number_a_name_or_a_prefix(key, row):
    assert locate(key, NAMES, "pattern") == row


@pytest.mark.parametrize(
    ("key", "message"),
    [("p", "could be p10 or p1"), ("z", "found 'z'"), (-1, "0 to 5"), ("9", "0 to 5")],
)
def test_a_key_that_fits_none_or_several_is_refused(key, message):
    with pytest.raises(PdpError, match=message):
        locate(key, NAMES, "pattern")


def test_an_empty_word_is_no_prefix():
    with pytest.raises(PdpError):
        choose("", ["only"], "a name")


def test_numbers_as_people_type_them():
    assert [to_number(word) for word in ("−1.5", "–2", "+.5", "1E3")] == [-1.5, -2, 0.5, 1000]
    assert to_integer("1e3") == 1000
    for word in "1_0", "nan", "inf", "", "0x10", "1.5":
        with pytest.raises(PdpError, match="expected"):
            to_integer(word)


def test_a_name_is_one_printable_line():
    assert to_name(" Zoë\n\0 two\ud800") == "Zoë two"
