import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from videoseek.errors import BadInputError
from videoseek.timecode import format_time, parse_time


@pytest.mark.parametrize(("text", "seconds"), [("95", 95), ("1:35", 95), ("1:02:03.5", 3723.5)])
def test_people_may_type_seconds_or_a_clock(text, seconds):
    assert parse_time(text) == seconds


@pytest.mark.parametrize("text", ["", "soon", "-3", "nan", "1:2:3:4"])
def test_what_is_no_time_is_refused(text):
    with pytest.raises(BadInputError, match="is not a time"):
        parse_time(text)


@settings(derandomize=True, database=None)
@given(st.integers(0, 864_000))
def test_a_written_time_reads_back(tenths):
    assert parse_time(format_time(tenths / 10)) == pytest.approx(tenths / 10)
