"""What a file must be before it is read. The limits lie well above real use."""

from pathlib import Path

from videoseek.errors import BadInputError

MAX_HOURS = 24
MAX_PIXELS = 8192 * 4320
MAX_VIDEO_BYTES = 50 * 10**9
MAX_SUBTITLE_BYTES = 100 * 10**6
MAX_CUES = 200_000


def check_file(path: Path, kind: str, max_bytes: int) -> None:
    try:
        if path.is_dir():
            raise BadInputError(f"{path} is a folder; give the path of a {kind} file.")
        # Pipes and devices fail here too, before opening one can block.
        if not path.is_file():
            raise BadInputError(f"There is no {kind} file at {path}; check the path.")
        path.open("rb").close()
    except OSError as error:
        raise BadInputError(
            f"{path} cannot be opened ({error.strerror}); check the path and its permissions."
        ) from error
    size = path.stat().st_size
    if size == 0:
        raise BadInputError(f"{path.name} is empty; copy or download the {kind} file again.")
    if size > max_bytes:
        raise BadInputError(
            f"{path.name} is over the limit of {max_bytes / 10**9:g} GB for a {kind} file; "
            "split it into parts."
        )


def check_duration(name: str, seconds: float) -> None:
    if seconds > MAX_HOURS * 3600:
        raise BadInputError(f"{name} is over the limit of {MAX_HOURS} hours; split it into parts.")


def check_resolution(name: str, width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise BadInputError(f"{name} is {width}x{height}, over the limit of 8K; scale it down.")


def check_cue_count(name: str, count: int) -> None:
    if count > MAX_CUES:
        raise BadInputError(f"{name} is over the limit of {MAX_CUES:,} cues; split it into parts.")
