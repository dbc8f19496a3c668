"""The videos that the frame benchmark reads, made from any footage by the `ffmpeg` program."""

import subprocess
from pathlib import Path

_H264 = "-vf scale=1280:720,fps=30 -t 120 -c:v libx264 -b:v 1500k -pix_fmt yuv420p"
_HEVC = "-vf scale=1920:1080,fps=30 -t 30 -c:v libx265 -preset fast -b:v 2500k -pix_fmt yuv420p"

# A name, what it is made from (None for the footage), and how. The source repeats as needed.
_RECIPES = {
    "part.mp4": (None, f"{_H264} -g 150"),
    "part-sparse.mp4": (None, f"{_H264} -g 900 -sc_threshold 0"),
    "part-hevc.mp4": (None, f"{_HEVC} -x265-params keyint=150:log-level=error"),
    "hour.mp4": ("part.mp4", "-c copy -t 3600"),
    "hour.mkv": ("part.mp4", "-c copy -t 3600"),
    "hour.ts": ("part.mp4", "-c copy -t 3600"),
    "hour-sparse.mp4": ("part-sparse.mp4", "-c copy -t 3600"),
    "hour-hevc.mp4": ("part-hevc.mp4", "-c copy -t 3600"),
    "clip.mp4": ("part.mp4", "-c copy -t 10"),
    "ten-hours.mp4": ("part.mp4", "-c copy -t 36000"),
}


def made(name: str, footage: Path, folder: Path) -> Path:
    """The input called `name`, which is made unless `folder` already has it."""
    path = folder / name
    if not path.exists():
        part, options = _RECIPES[name]
        source = made(part, footage, folder) if part else footage
        folder.mkdir(parents=True, exist_ok=True)
        draft = path.with_stem("draft")
        command = ["ffmpeg", "-v", "error", "-y", "-stream_loop", "-1", "-i", source, "-an", "-sn"]
        subprocess.run([*command, *options.split(), draft], check=True, stdin=subprocess.DEVNULL)
        draft.replace(path)
    return path
