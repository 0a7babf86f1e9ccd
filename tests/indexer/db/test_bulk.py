import pytest
from django.db import IntegrityError, transaction

from indexer.models import RecordStatus, StoredRecord
from indexer.services.db.bulk import insert_rows, update_rows

AWKWARD = ["", "NULL", r"\N", "\\.", 'a,"b"\t{c}\n\\', "%s IN (%s)", "é😀"]


def insert(domain, titles):
    rows = [(domain.pk, str(number), title) for number, title in enumerate(titles)]
    insert_rows(StoredRecord, ["domain_id", "identifier", "title"], rows)
    return stored("pk")


def stored(field):
    return list(StoredRecord.objects.order_by("identifier").values_list(field, flat=True))


def test_text_is_inserted_updated_and_found_as_it_is(domain):
    ids = insert(domain, AWKWARD)
    update_rows(StoredRecord, ["abstract"], zip(reversed(AWKWARD), ids, strict=True))

    assert stored("title") == AWKWARD
    assert stored("abstract") == AWKWARD[::-1]
    for title in AWKWARD:
        assert StoredRecord.objects.get(title__in=[title, "absent", None]).title == title


def test_an_update_takes_nulls_and_choices_and_the_last_row_of_an_id(domain):
    first, second, _ = insert(domain, "abc")
    rows = [(0.25, "pending", first), (None, RecordStatus.INDEXED, second), (0.5, "indexed", first)]
    update_rows(StoredRecord, ["expected_f1", "status"], rows)

    assert stored("expected_f1") == [0.5, None, None]
    assert stored("status") == ["indexed", "indexed", "pending"]


def test_a_broken_constraint_is_djangos_error(domain):
    insert(domain, "a")
    with pytest.raises(IntegrityError), transaction.atomic():
        insert(domain, "a")
