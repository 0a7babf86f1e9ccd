"""A domain's embedded labels, in the database. Each label is embedded once."""

from collections.abc import Collection, Iterator

import numpy as np

from indexer.models import Domain, EncoderTraining, StoredLabelVectors
from indexer.services.db.bulk import batches
from indexer.services.db.locking import locked
from keyco.arrays import Floats
from keyco.learning.embeddings import LabelVectors, embed_labels, keyed_labels
from keyco.progress import Progress
from keyco.text.encoder import Encoder

_LABELS_IN_A_ROW = 1_000
_KEY, _COMPONENT, _PROBE = np.dtype("<u8"), np.dtype("<f2"), np.dtype("<f4")


def probe_of(training: EncoderTraining) -> Floats:
    return np.frombuffer(training.probe, _PROBE)


def training_for(domain: Domain, encoder: Encoder) -> EncoderTraining:
    """Return the domain's, or an empty one in place of another model's. Hold the domain's lock."""
    training = EncoderTraining.objects.filter(domain=domain).defer("weights").first()
    if training and encoder.has_probe(probe_of(training)):
        return training
    forget_encoder(domain)
    probe = encoder.probe.astype(_PROBE).tobytes()
    return EncoderTraining.objects.create(domain=domain, probe=probe)


def forget_encoder(domain: Domain) -> None:
    EncoderTraining.objects.filter(domain=domain).only("pk").delete()


def labels_of(domain: Domain) -> dict[int, str]:
    return keyed_labels(domain.keyphrases.filter(redirect=None).values_list("label", flat=True))


def unembedded(training: EncoderTraining, labels: dict[int, str]) -> dict[int, str]:
    embedded = {key for _, keys in _keys_by_row(training) for key in keys}
    return {key: label for key, label in labels.items() if key not in embedded}


def embed_and_store(
    training: EncoderTraining, encoder: Encoder, labels: dict[int, str], progress: Progress
) -> None:
    """Store the vectors as they come, so that a job that is broken off loses little."""
    done = 0
    for batch in batches(labels.items(), _LABELS_IN_A_ROW):
        keys, vectors = embed_labels(encoder, dict(batch))
        with locked(training.domain):
            # The domain may have been given another encoder meanwhile.
            if not EncoderTraining.objects.filter(pk=training.pk).exists():
                return
            training.label_vectors.create(**_packed(LabelVectors(keys, vectors)))
        progress(done := done + len(batch), len(labels))


def drop_other_labels(training: EncoderTraining, kept: Collection[int]) -> None:
    """Erase the vectors of labels that were deleted or renamed."""
    for pk, keys in list(_keys_by_row(training)):
        is_kept = np.array([key in kept for key in keys])
        if not is_kept.all():
            with locked(training.domain):
                row = StoredLabelVectors.objects.filter(pk=pk)
                stored = _unpacked(list(row.values_list("keys", "vectors")), training)
                if len(stored.keys) == len(keys) and is_kept.any():
                    row.update(**_packed(LabelVectors(*(each[is_kept] for each in stored))))
                elif not is_kept.any():
                    row.delete()


def read_vectors(training: EncoderTraining, after: int = 0) -> tuple[LabelVectors, int]:
    """Return those in the rows after a given one, and the last of those rows."""
    found = training.label_vectors.filter(pk__gt=after).order_by("pk")
    rows = list(found.values_list("keys", "vectors", "pk"))
    return _unpacked([row[:2] for row in rows], training), rows[-1][2] if rows else after


def _keys_by_row(training: EncoderTraining) -> Iterator[tuple[int, list[int]]]:
    for pk, keys in training.label_vectors.values_list("pk", "keys"):
        yield pk, np.frombuffer(keys, _KEY).tolist()


def _packed(labels: LabelVectors) -> dict[str, bytes]:
    keys, vectors = labels.keys.astype(_KEY), labels.vectors.astype(_COMPONENT)
    return {"keys": keys.tobytes(), "vectors": vectors.tobytes()}


def _unpacked(
    rows: Collection[tuple[bytes | memoryview, bytes | memoryview]], training: EncoderTraining
) -> LabelVectors:
    keys = np.frombuffer(b"".join(keys for keys, _ in rows), _KEY)
    vectors = np.frombuffer(b"".join(vectors for _, vectors in rows), _COMPONENT)
    return LabelVectors(keys, vectors.reshape(len(keys), len(probe_of(training))))
