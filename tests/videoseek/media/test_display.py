"""Frames look as they do in a player."""

from colorsys import rgb_to_hsv
from fractions import Fraction
from io import BytesIO

import numpy as np
import pytest
from PIL import Image, ImageOps

from fixtures.numbered import picture_of, steady, write_numbered
from videoseek.media import Video

COLOURS = np.array([[200, 30, 30], [30, 180, 30], [30, 30, 200], [220, 220, 40], [40] * 3])
BT709_TO_BT2020 = np.array([[0.627, 0.329, 0.043], [0.069, 0.92, 0.011], [0.016, 0.088, 0.896]])


def first_image(path, short_side=None):
    with Video.open(path) as video:
        [frame] = video.frames_at([0], short_side)
        assert short_side or (video.width, video.height) == (frame.width, frame.height)
    image = Image.open(BytesIO(frame.jpeg))
    assert image.size == (frame.width, frame.height)
    return image


def write_stripes(path, colours, codec, **parameters):
    def configure(stream):
        for name, value in parameters.items():
            setattr(stream.cctx, name, value)

    stripes = np.kron(colours[np.newaxis], np.ones((96, 32, 1))).round().astype(np.uint8)
    return write_numbered(path, steady(12), codec, draw=lambda _: stripes, configure=configure)


def stripe_colours(image):
    return np.asarray(image, float)[image.height // 2, image.width // 10 :: image.width // 5]


def as_pq(light):
    power = (light * 203 / 10_000) ** 0.1593
    return ((0.8359 + 18.8516 * power) / (1 + 18.6875 * power)) ** 78.84


def as_hlg(light):
    scene = (light * 0.203) ** (1 / 1.2)
    bright = 0.1788 * np.log(np.maximum(12 * scene - 0.2847, 1e-9)) + 0.5599
    return np.where(scene <= 1 / 12, np.sqrt(3 * scene), bright)


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
def test_a_display_matrix_turns_and_mirrors_the_picture(tmp_path, degrees, mirrored):
    path = write_numbered(
        tmp_path / "v.mp4",
        steady(12),
        draw=lambda _: picture_of(0b10011),
        configure=lambda stream: stream.set_display_rotation(degrees, hflip=mirrored),
    )
    expected = Image.fromarray(picture_of(0b10011)).rotate(degrees, expand=True)
    expected = ImageOps.mirror(expected) if mirrored else expected
    assert np.abs(np.asarray(first_image(path), float) - np.asarray(expected)).mean() < 3


@pytest.mark.parametrize("suffix", ["mp4", "mkv", "ts"])
def test_wide_pixels_give_a_wide_picture(tmp_path, suffix):
    path = write_stripes(tmp_path / f"v.{suffix}", COLOURS, "h264", sample_aspect_ratio=Fraction(2))
    assert first_image(path).size == (320, 96)
    assert first_image(path, short_side=48).size == (160, 48)


@pytest.mark.parametrize("short_side", [None, 45])
@pytest.mark.parametrize(
    ("codec", "parameters"),
    [
        ("h264", {}),
        ("h264", {"colorspace": 1}),
        ("h264", {"color_range": 2}),
        ("h264", {"pix_fmt": "yuv444p"}),
        ("hevc", {"pix_fmt": "yuv420p10le", "colorspace": 1}),
        ("vp9", {"color_range": 2, "colorspace": 1}),
        ("mjpeg", {}),
        ("ffv1", {"pix_fmt": "bgr0"}),
    ],
)
def test_colours_survive_any_matrix_range_and_depth(tmp_path, codec, parameters, short_side):
    path = write_stripes(tmp_path / "v.mkv", COLOURS, codec, **parameters)
    assert np.abs(stripe_colours(first_image(path, short_side)) - COLOURS).max() <= 8


@pytest.mark.parametrize(("transfer", "encode"), [(16, as_pq), (18, as_hlg)])
def test_hdr_colours_keep_their_names(tmp_path, transfer, encode):
    colours = np.vstack([COLOURS[:4], [255] * 3])
    signal = encode((colours / 255) ** 2.2 @ BT709_TO_BT2020.T) * 255
    tags = {"colorspace": 9, "color_primaries": 9, "color_trc": transfer}
    path = write_stripes(tmp_path / "v.mp4", signal, "hevc", pix_fmt="yuv420p10le", **tags)
    for found, colour in zip(stripe_colours(first_image(path)), colours, strict=True):
        (hue, *rest), (true_hue, *true_rest) = rgb_to_hsv(*found / 255), rgb_to_hsv(*colour / 255)
        assert rest == pytest.approx(true_rest, abs=0.2)
        assert true_rest[0] == 0 or abs((hue - true_hue + 0.5) % 1 - 0.5) < 0.04


def test_interlaced_motion_shows_one_moment_and_not_a_comb(tmp_path):
    def interlace(stream):
        stream.cctx.options |= {"x264-params": "tff=1"}

    woven = picture_of(0b101)
    woven[1::2] = picture_of(0b110)[1::2]
    path = write_numbered(tmp_path / "v.ts", steady(12), draw=lambda _: woven, configure=interlace)
    shown = np.asarray(first_image(path), float)
    assert min(np.abs(shown - picture_of(field)).mean() for field in (0b101, 0b110)) < 5
