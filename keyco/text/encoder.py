"""Sentence encoders, which turn texts into vectors. They need the optional extra `encoder`."""

import math
import os
from collections.abc import Iterator, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from keyco.arrays import Floats
from keyco.errors import KeycoError
from keyco.messages import Message

MAX_TOKENS = 96
_MAX_CHARACTERS = 12 * MAX_TOKENS
_TOKENS_AT_ONCE = 1600
_MOST_PADDING = 60
"""Reading this many tokens takes as long as starting another batch."""
_PROBE = "A sentence, une phrase, ein Satz."


class Encoder:
    """A sentence-transformers model, by its name on the Hugging Face hub or from a folder.

    Code that comes with a model is never run. The hub is only asked for a model that this machine
    does not have yet, and never if `download` is false.
    """

    def __init__(self, name: str | Path, *, download: bool = True) -> None:
        self.name = encoder_name(name)
        try:
            self._model = _load(self.name, download)
            # A model that fails on a long text is to fail now.
            self.probe: Floats = self.encode([_PROBE, _PROBE * MAX_TOKENS])[0]
            """The vector of a fixed sentence, which tells this model from another."""
        except KeycoError:
            raise
        except Exception as error:  # Three libraries raise errors of their own.
            raise _unusable(self.name, _cause(error)) from error

    def has_probe(self, probe: Floats) -> bool:
        """Whether that is its own, but for the rounding of another processor."""
        return probe.shape == self.probe.shape and bool(probe @ self.probe > 0.999)

    def encode(self, texts: Sequence[str]) -> Floats:
        """Return the unit vector of each text's first `MAX_TOKENS`; shape (texts, dimensions)."""
        # Half of a surrogate pair, which JSON can hold, makes the tokenizer fail.
        texts = [text[:_MAX_CHARACTERS].encode(errors="replace").decode() for text in texts]
        vectors = np.zeros((len(texts), self._model.get_embedding_dimension()), np.float32)
        for batch in _of_like_length(self._token_counts(texts)) if texts else ():
            vectors[batch] = self._model.encode(
                [texts[at] for at in batch], batch_size=len(batch), show_progress_bar=False
            )
        return unit(vectors)

    def _token_counts(self, texts: list[str]) -> list[int]:
        """A static model pads nothing, so to it all texts are alike."""
        mask = self._model.preprocess(texts).get("attention_mask")
        return [1] * len(texts) if mask is None else mask.sum(1).tolist()


def _of_like_length(lengths: list[int]) -> Iterator[list[int]]:
    """Yield the positions in batches, longest first. A batch is padded to its longest text."""
    batch: list[int] = []
    padding = 0
    for at in sorted(range(len(lengths)), key=lambda at: -lengths[at]):
        longest = lengths[batch[0] if batch else at]
        padding += longest - lengths[at]
        if padding > _MOST_PADDING or len(batch) * longest >= _TOKENS_AT_ONCE:
            yield batch
            batch, padding = [], 0
        batch.append(at)
    yield batch


def encoder_name(name: str | Path) -> str:
    """Return a folder's absolute path, so that it is found from anywhere, or else the name."""
    path = Path(os.path.expanduser(name))  # noqa: PTH111 (pathlib's raises for an unknown user)
    is_path = isinstance(name, Path) or str(name).startswith(("/", ".", "~"))
    return str(path.absolute()) if is_path or os.path.isdir(path) else str(name)  # noqa: PTH112


def unit(vectors: Floats) -> Floats:
    scaled: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
    return scaled


def _load(name: str, download: bool) -> Any:
    is_folder = Path(name).is_absolute()
    if is_folder and not Path(name).is_dir():
        raise _unusable(name, Message("there is no such folder"))
    load = _loader()
    try:
        model = load(name, local_files_only=True)
    except OSError:
        if is_folder:
            raise
        if not download:
            raise _unusable(name, Message("it is not on this machine yet")) from None
        model = load(name)
    # A static model has no limit, nor needs one.
    if MAX_TOKENS < (model.max_seq_length or 0) < math.inf:
        model.max_seq_length = MAX_TOKENS
    return model


@cache
def _loader() -> Any:
    try:
        import torch
        import transformers
        from sentence_transformers import SentenceTransformer
    except ImportError as error:
        raise KeycoError(
            Message(
                "an encoder needs the package {package}: install keyco with its extra `encoder`",
                package=error.name,
            )
        ) from error
    transformers.logging.disable_progress_bar()
    # OpenMP's threads do not survive a fork, and a child that waits for them hangs.
    os.register_at_fork(after_in_child=partial(torch.set_num_threads, 1))
    # bfloat16 is twice as fast where the processor has it, and far slower elsewhere.
    has_bfloat16 = torch.cpu.get_capabilities().get("avx512_bf16", False)
    dtype = torch.bfloat16 if has_bfloat16 else torch.float32
    # On texts this short, plain attention is faster than PyTorch's fused kernel.
    arithmetic = {"dtype": dtype, "attn_implementation": "eager"}
    return lambda name, **options: SentenceTransformer(
        name, device="cpu", trust_remote_code=False, model_kwargs={**arithmetic}, **options
    )


def _unusable(name: str, cause: str) -> KeycoError:
    return KeycoError(Message("the encoder {name} cannot be used: {cause}", name=name, cause=cause))


def _cause(error: Exception) -> str:
    if "trust_remote_code" in str(error):
        return Message("it comes with code of its own, which keyco never runs")
    return str(error).strip().partition("\n")[0] or type(error).__name__
