"""A tiny encoder that knows a few things by their French and English names."""

import numpy as np
import pytest
import torch
from sentence_transformers import SentenceTransformer
from sentence_transformers.sentence_transformer.modules import StaticEmbedding
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers

from indexer.services.suggestions import encoder_training, live_encoders
from keyco.text.encoder import Encoder
from tests.indexer.desk import pottery_domain

THINGS = [
    "amphore amphores jar jars",
    "commerce trade",
    "gaule gaul",
    "céramique pottery",
    "four fours kiln kilns",
    "vin wine",
    "sépulture sépultures tombe grave graves",
    "épave wreck shipwreck",
    "monnaie coin coins",
]
DIMENSIONS = 48


def save_tiny_encoder(folder, seed=0):
    """Each thing has a direction of its own, and every other word counts for next to nothing."""
    words = {word: thing for thing, names in enumerate(THINGS, 1) for word in names.split()}
    numbers = {word: number for number, word in enumerate(["[UNK]", *words])}
    tokenizer = Tokenizer(models.WordLevel(numbers, "[UNK]"))
    tokenizer.normalizer, tokenizer.pre_tokenizer = (
        normalizers.Lowercase(),
        pre_tokenizers.Whitespace(),
    )
    directions = np.linalg.qr(np.random.default_rng(seed).normal(size=(DIMENSIONS, DIMENSIONS)))[0]
    weights = np.vstack([directions[0] / 100, directions[list(words.values())]])
    module = StaticEmbedding(tokenizer, torch.tensor(weights, dtype=torch.float32))
    SentenceTransformer(modules=[module], device="cpu").save(str(folder), create_model_card=False)
    return folder


@pytest.fixture
def save_encoder():
    return save_tiny_encoder


@pytest.fixture
def folder(tmp_path):
    return save_tiny_encoder(tmp_path / "encoder")


@pytest.fixture
def domain(db):
    return pottery_domain()


@pytest.fixture(autouse=True)
def restart():
    """Make the process forget its encoders, before the test and whenever it calls this."""

    def forget():
        kept = live_encoders._encoders, live_encoders._loaded, live_encoders._faults
        for each in (*kept, encoder_training._looked_at):
            each.clear()

    forget()
    return forget


@pytest.fixture
def encoded(monkeypatch):
    """Every text that any encoder is given from now on."""
    texts, encode = [], Encoder.encode

    def recording(self, given):
        texts.extend(given)
        return encode(self, given)

    monkeypatch.setattr(Encoder, "encode", recording)
    return texts
