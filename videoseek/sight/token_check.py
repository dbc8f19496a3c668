"""The sight check for a model too weak to read labels: each image must add its tokens.

Two control requests, with no image and with one, give the price of an image at this size.
"""

from dataclasses import replace

from videoseek.models.messages import Image, Message
from videoseek.models.protocol import ModelError, Request
from videoseek.models.usage import Usage
from videoseek.sight.reports import NOT_SEEN

_FEWEST_TOKENS_OF_AN_IMAGE = 32  # A gateway's "[image removed]" adds a few, too.
_CONTROL_OUTPUT_TOKENS = 16


def controls(request: Request) -> list[Request]:
    """The request with none of its images and, if it has several, with the first alone."""
    *system, user = request.messages
    places = [place for place, part in enumerate(user.parts) if isinstance(part, Image)]
    return [
        replace(
            request,
            messages=(*system, Message(role="user", parts=_without(user.parts, places[kept:]))),
            max_output_tokens=_CONTROL_OUTPUT_TOKENS,
            only_counts=True,
        )
        for kept in range(min(len(places), 2))
    ]


def check_tokens(usage: Usage | None, control_usage: list[Usage | None], images: int) -> None:
    counts = [used.input_tokens for used in [*control_usage, usage] if used]
    if len(counts) <= len(control_usage):
        raise ModelError(NOT_SEEN, "The server reported no usage, so nothing shows that it saw.")
    one_image, all_images = counts[1] - counts[0], counts[-1] - counts[0]
    if one_image < _FEWEST_TOKENS_OF_AN_IMAGE or all_images < (images - 0.5) * one_image:
        raise ModelError(
            NOT_SEEN,
            f"{images} images added {all_images} prompt tokens, and one alone adds {one_image}, "
            "so it did not get them all.",
        )


def _without(parts: tuple[str | Image, ...], dropped: list[int]) -> tuple[str | Image, ...]:
    return tuple(part for place, part in enumerate(parts) if place not in dropped)
