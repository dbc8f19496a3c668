import math

import pytest

from fixtures.numbered import number_in, steady, write_numbered
from videoseek.errors import BadInputError
from videoseek.media import Video


@pytest.fixture(scope="module")
def video(clip):
    with Video.open(clip) as opened:
        yield opened


def numbers(frames):
    return [number_in(frame.jpeg) for frame in frames]


def test_frames_come_in_the_order_asked_with_repeats(video):
    assert numbers(video.frames_at([3, 0, 3, 1.01])) == [75, 0, 75, 25]


def test_times_outside_the_video_give_its_first_and_last_frames(video):
    assert numbers(video.frames_at([-5, 4, 1e12])) == [0, 99, 99]


def test_asking_for_nothing_gives_nothing(video):
    assert video.frames_at([]) == video.sample(0, 4, 0) == []


def test_an_exact_sample_takes_the_middle_of_each_part(video):
    assert numbers(video.sample(0, 4, 4, exact=True)) == [12, 37, 62, 87]


def test_a_sample_moves_to_keyframes_only_within_a_quarter_of_the_spacing(video):
    assert numbers(video.sample(0, 4, 4)) == [12, 36, 60, 84]
    assert numbers(video.sample(0, 2, 5)) == [5, 15, 24, 36, 45]


@pytest.mark.parametrize("count", [1, 3, 9, 10, 11, 64])
def test_a_count_is_a_count_in_a_clip_of_ten_frames(tmp_path, count):
    with Video.open(write_numbered(tmp_path / "v.mp4", steady(10))) as short:
        found = numbers(short.sample(0, short.duration, count))
    assert found == sorted(set(found))
    assert len(found) == min(count, 10)


def test_a_sample_stays_inside_its_span(video):
    assert numbers(video.sample(1.01, 1.2, 50)) == [25, 26, 27, 28, 29]
    assert numbers(video.sample(2, 2, 3)) == [50]


def test_frames_shrink_to_the_short_side_and_never_grow(video):
    sizes = [(f.width, f.height) for side in (48, 500) for f in video.frames_at([0], side)]
    assert sizes == [(64, 48), (128, 96)]


def test_a_scan_gives_each_frame_once_and_allows_other_calls_in_between(video):
    seen = []
    for glimpse in video.scan(1, 1.2, every=0.01, short_side=24):
        assert glimpse.pixels.shape == (24, 32, 3)
        assert video.frames_at([glimpse.time]) == [glimpse.frame()]
        seen.append(glimpse.frame())
    assert numbers(seen) == [25, 26, 27, 28, 29]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda video: video.frames_at([math.nan]), "not a time"),
        (lambda video: video.frames_at([1], short_side=0), "1 or more"),
        (lambda video: video.sample(3, 1, 4), "swap the two times"),
        (lambda video: next(video.scan(0, 1, 0, None)), "at least a millisecond"),
    ],
)
def test_an_impossible_request_is_refused_with_a_remedy(video, call, message):
    with pytest.raises(BadInputError, match=message):
        call(video)
