"""What is where in one video, worked out once and at no model cost."""

from videoseek.index.video_index import VideoIndex

__all__ = ["VideoIndex"]
