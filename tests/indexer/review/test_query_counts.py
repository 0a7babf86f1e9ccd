"""Each request's queries, savepoints aside. A count that grows with the data would show here."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

QUERIES = {
    "home": 3,
    "queue": 16,
    "records": 15,
    "search": 19,
    "record": 20,
    "paste": 6,
    "review": 30,
    "autocomplete": 11,
    "choose": 21,
    "finish": 52,
}


@pytest.mark.parametrize("name", QUERIES)
def test_the_number_of_queries(anne, domain, name):
    anne.index("p1", "Amphore", "Commerce")
    anne.choose("Amphore")
    done, new = (domain.records.get(identifier=each).pk for each in ("p1", "p3"))
    get, post, url = anne.client.get, anne.client.post, anne.url
    requests = {
        "home": lambda: get("/"),
        "search": lambda: get(url("records"), {"text": "vin", "keyphrase": "Amphore"}),
        "record": lambda: get(url("record", done)),
        "review": lambda: get(url("review", new)),
        "autocomplete": lambda: get(url("autocomplete"), {"q": "c", "record": new}),
        "choose": lambda: post(
            url("choose", anne.draft.pk), {"label": "Vin", "verdict": "accepted"}
        ),
        "finish": lambda: post(url("finish", anne.draft.pk)),
    }
    with CaptureQueriesContext(connection) as queries:
        response = requests.get(name, lambda: get(url(name)))()
    assert response.status_code < 400
    assert sum("SAVEPOINT" not in query["sql"] for query in queries) == QUERIES[name]
