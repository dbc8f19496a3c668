"""The models that run in this process. Their libraries are imported only when one is loaded."""

from importlib.util import find_spec

_LIBRARIES = ("onnxruntime", "rapidocr", "torch", "transformers")


def is_installed() -> bool:
    """Whether the `local` extra is there."""
    return all(find_spec(library) for library in _LIBRARIES)
