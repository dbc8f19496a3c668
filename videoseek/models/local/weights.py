"""Getting a model's files once, and loading them where they run fastest."""

import logging
import os
from collections.abc import Callable
from dataclasses import dataclass
from io import StringIO
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np
from PIL import Image

from videoseek.errors import RunError
from videoseek.progress import Progress

_SETTINGS = ("config.json", "tokenizer_config.json", "special_tokens_map.json")
_PARAMETERS = "model.safetensors"

# transformers changes process-wide defaults while it builds a model.
_loading = Lock()


class Shared[T]:
    """Gives the one instance of a model in this process, and loads it on the first call."""

    def __init__(self, load: Callable[[Progress], T]) -> None:
        self._load = load
        self._model: T | None = None

    def __call__(self, progress: Progress) -> T:
        if self._model is None:
            with _loading:
                self._model = self._model or self._load(progress)
        return self._model


@dataclass(frozen=True)
class Weights:
    repository: str
    vocabulary: tuple[str, ...]
    """The files that its tokenizer needs."""

    @property
    def name(self) -> str:
        return self.repository.partition("/")[2]

    def load(self, model_class: str, progress: Progress) -> tuple[Any, Any]:
        """The tokenizer and the model."""
        folder = self.download(progress)
        task = f"Loading {self.name}"
        progress(task, 0, 1)
        # Threads that spin while they wait make torch ten times slower on cores that are shared.
        os.environ.setdefault("GOMP_SPINCOUNT", "1000")
        import transformers

        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        device, dtype = _fastest_place()
        try:
            tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
            model = getattr(transformers, model_class).from_pretrained(folder, dtype=dtype)
            model.to(device).requires_grad_(False)
        except Exception as error:
            raise RunError(
                "model_unavailable",
                f"The model {self.name} could not be loaded ({type(error).__name__}); free some "
                f"memory, or delete {folder.parents[1]} to have it downloaded again.",
            ) from error
        progress(task, 1, 1)
        return tokenizer, model

    def download(self, progress: Progress) -> Path:
        """The folder of the files. The network is touched only for those that are missing."""
        from huggingface_hub import hf_hub_download, try_to_load_from_cache

        logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
        for file in (*_SETTINGS, *self.vocabulary, _PARAMETERS):
            path = try_to_load_from_cache(self.repository, file)
            if isinstance(path, str):
                continue
            task = f"Downloading {self.name}" if file == _PARAMETERS else None
            try:
                path = hf_hub_download(self.repository, file, tqdm_class=_bar(task, progress))
            except Exception as error:
                raise RunError(
                    "model_unavailable",
                    f"The model {self.repository} could not be downloaded "
                    f"({type(error).__name__}); check the network and free disk space, "
                    "then ask again.",
                ) from error
        return Path(str(path)).parent


def pixel_values(
    model: Any,
    images: list[Image.Image],
    side: int,
    mean: tuple[float, ...] = (0.5,),
    spread: tuple[float, ...] = (0.5,),
) -> Any:
    """Pictures as a model takes them. The library's own processors would need torchvision."""
    import torch

    squares = np.stack([np.asarray(image.resize((side, side))) for image in images])
    scaled = torch.from_numpy((squares / 255 - mean) / spread)
    return scaled.permute(0, 3, 1, 2).to(model.device, model.dtype)


def _fastest_place() -> tuple[str, Any]:
    import torch

    if torch.cuda.is_available():
        is_native = torch.cuda.is_bf16_supported(including_emulation=False)
        return "cuda", torch.bfloat16 if is_native else torch.float32
    if torch.backends.mps.is_available():
        return "mps", torch.float32
    # Emulated bfloat16 is over a hundred times slower than float32.
    is_native = torch.backends.mkldnn.is_available() and (
        torch.ops.mkldnn._is_mkldnn_bf16_supported()
    )
    return "cpu", torch.bfloat16 if is_native else torch.float32


def _bar(task: str | None, progress: Progress) -> type:
    from tqdm import tqdm

    class Bar(tqdm):  # type: ignore[misc]
        def __init__(self, **settings: Any) -> None:
            super().__init__(**settings | {"file": StringIO(), "disable": False})

        def display(self, *_: object, **__: object) -> None:
            if task and self.total:
                progress(task, self.n, self.total)

    return Bar
