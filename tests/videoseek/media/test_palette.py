import av
import numpy as np
import pytest

from fixtures.numbered import HEIGHT, RATE, WIDTH, number_in, picture_of
from videoseek.errors import BadInputError
from videoseek.media import Video


def write_indexed(path, codec, white_of):
    """Frame n has its white at place `white_of(n)` of the palette."""
    with av.open(path, "w") as container:
        stream = container.add_stream(codec, RATE, width=WIDTH, height=HEIGHT, pix_fmt="pal8")
        for number in range(30):
            palette = np.zeros((256, 4), np.uint8)
            palette[:, 0] = palette[white_of(number)] = 255
            places = picture_of(number)[..., 0] // 255 * white_of(number)
            container.mux(stream.encode(av.VideoFrame.from_ndarray((places, palette), "pal8")))
        container.mux(stream.encode(None))
    return path


@pytest.mark.parametrize(
    ("suffix", "codec"), [("avi", "rawvideo"), ("mov", "rawvideo"), ("mov", "smc")]
)
def test_a_palette_holds_wherever_decoding_starts(tmp_path, suffix, codec):
    with Video.open(write_indexed(tmp_path / f"v.{suffix}", codec, lambda _: 7)) as video:
        frames = video.frames_at([1, 0.2, 0.6])
        frames += [glimpse.frame() for glimpse in video.scan(0.8, 1, 1, None)]
    assert [number_in(frame.jpeg) for frame in frames] == [25, 5, 15, 20]


def test_an_avi_that_changes_its_palette_is_refused(tmp_path):
    path = write_indexed(tmp_path / "v.avi", "rawvideo", lambda number: 7 + number // 10)
    with pytest.raises(BadInputError, match="changes its colour palette"):
        Video.open(path)
