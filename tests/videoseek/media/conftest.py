import pytest

from fixtures.numbered import steady, write_numbered


@pytest.fixture(scope="session")
def clip(tmp_path_factory):
    """Four seconds, 100 numbered frames, no sound."""
    return write_numbered(tmp_path_factory.mktemp("media") / "clip.mp4", steady(100))
