"""Which models load, and what the library makes of them."""

import json
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from transformers import BertConfig, BertModel, BertTokenizerFast

from keyco import (
    DomainModel,
    Encoder,
    KeycoError,
    Keyphrase,
    Record,
    add_encoder,
    evaluate,
    explain,
    suggest,
    train,
)
from keyco.learning.rescoring.bundling import fit_bundled_rescorer
from keyco.learning.rescoring.storage import bundled_rescorer
from keyco.methods import suggest_all
from tests.keyco.examples import indexed, labels, suggestions, thesaurus_only

REAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
THESAURUS = ["Amphore", "Commerce", "Gaule", "Céramique", "Four", "Vin", "Sépulture", "Monnaie"]
KILNS = Record("new", "The kilns of a village", "Two kilns were found in the field.", "en")


@pytest.fixture
def transformer(tmp_path):
    folder, words = tmp_path / "bert", ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "vin", "four"]
    sizes = {"hidden_size": 16, "num_attention_heads": 2, "intermediate_size": 16}
    BertModel(BertConfig(vocab_size=len(words), num_hidden_layers=1, **sizes)).save_pretrained(
        folder
    )
    BertTokenizerFast(vocab={word: at for at, word in enumerate(words)}).save_pretrained(folder)
    return folder


def with_encoder(model, folder, records=()):
    add_encoder(model, Encoder(folder), records)
    return model


def assigned(model, record):
    return [each.label for each in suggest(model, record, limit=99).suggestions if each.keyphrase]


def test_a_text_is_read_up_to_its_first_96_tokens(transformer):
    head = "vin " * 94
    one, other, odd = Encoder(transformer).encode([head, head + "four " * 900, "\ud800"])
    assert one == pytest.approx(other)
    assert np.linalg.norm([one, odd], axis=1) == pytest.approx([1, 1])


def test_threads_can_share_an_encoder(transformer):
    encoder, texts = Encoder(transformer), [["vin " * count, "four"] for count in range(0, 200, 5)]
    with ThreadPoolExecutor(8) as threads:
        shared = list(threads.map(encoder.encode, texts))
    assert np.array_equal(shared, list(map(encoder.encode, texts)))


@pytest.mark.parametrize("place", ["modules.json", "config.json"])
def test_a_models_own_code_is_never_run(transformer, tmp_path, place):
    trace = tmp_path / "ran"
    (transformer / "own.py").write_text(f"open({str(trace)!r}, 'w')\nclass Own: pass\n")
    config = json.loads((transformer / "config.json").read_text())
    asking = {
        "modules.json": [{"idx": 0, "name": "0", "path": "", "type": "own.Own"}],
        "config.json": config
        | {"model_type": "own", "auto_map": {"AutoConfig": "own.Own", "AutoModel": "own.Own"}},
    }
    (transformer / place).write_text(json.dumps(asking[place]))
    with pytest.raises(KeycoError, match="code of its own, which keyco never runs"):
        Encoder(transformer)
    assert not trace.exists()


@pytest.mark.parametrize("damage", ["empty", "cut"])
def test_a_folder_without_a_whole_model_is_refused_in_one_line(transformer, damage):
    if damage == "cut":
        (transformer / "model.safetensors").write_bytes(b"12345678")
    else:
        for file in transformer.iterdir():
            file.unlink()
    with pytest.raises(KeycoError, match=rf"\Athe encoder {transformer} cannot be used: .+\Z"):
        Encoder(transformer)


def test_a_model_is_not_downloaded_unless_that_is_allowed():
    with pytest.raises(KeycoError, match="is not on this machine yet"):
        Encoder("keyco/absent", download=False)


def test_a_thesaurus_alone_is_searched_by_meaning_across_languages(folder):
    model = thesaurus_only(*THESAURUS)
    assert assigned(model, KILNS) == []

    found = explain(with_encoder(model, folder), KILNS).assigned[0]

    assert (found.suggestion.label, found.suggestion.spans) == ("Four", ())
    assert found.paraphrase == "kilns"


def test_of_two_keyphrases_with_the_same_evidence_the_closer_in_meaning_wins(folder):
    model = DomainModel.build([indexed("1", "The village", "Four", "Vin")], language="fr")
    with_encoder(model, folder)
    assert assigned(model, KILNS)[0] == "Four"
    assert assigned(model, Record("new", "The wine of a village", "", "en"))[0] == "Vin"


@pytest.mark.parametrize("state", [{"excluded": True}, {"deprecated": True}, {"listed": False}])
def test_a_keyphrase_that_may_not_be_suggested_is_not_found_by_meaning(folder, state):
    model = with_encoder(thesaurus_only(Keyphrase("Four", **state), "Vin"), folder)
    assert "Four" not in assigned(model, KILNS)


def test_a_label_that_is_not_embedded_yet_keeps_the_rankers_score(folder):
    model = with_encoder(thesaurus_only("Monnaie"), folder)
    model.put_keyphrases([Keyphrase("Four")])
    [found] = [each.score for each in suggestions(model, "Le four") if each.label == "Four"]
    assert found == suggestions(thesaurus_only("Monnaie", "Four"), "Le four")[0].score


@pytest.mark.parametrize("vocabulary", [[], THESAURUS])
@pytest.mark.parametrize("text", ["", "Et donc, pourquoi pas ?", "\0"])
def test_a_text_without_candidates_still_gets_an_empty_list(folder, vocabulary, text):
    assert labels(with_encoder(thesaurus_only(*vocabulary), folder), text) == []


def test_a_batch_gives_what_each_record_gives_alone(folder):
    model = with_encoder(thesaurus_only(*THESAURUS), folder)
    records = [KILNS, Record("2", ""), Record("3", "", "Wine and its trade", "en"), KILNS]
    assert list(suggest_all(model, records)) == [suggest(model, each) for each in records]


def village_records(count):
    """Each has a thing's English name in its text, and its French one as its keyphrase."""
    things = {"kiln": "Four", "wine": "Vin", "coin": "Monnaie", "grave": "Sépulture"}
    pairs = list(things.items()) * (count // 4)
    return [
        Record(str(at), f"The {word} of site {at}", "", "en", (Keyphrase(label),))
        for at, (word, label) in enumerate(pairs)
    ]


def test_thirty_records_fine_tune_the_rescorer_whatever_their_order(folder):
    records, outputs = village_records(40), []
    for given in records, records[::-1], records[:29]:
        model = with_encoder(DomainModel.build(given, language="fr"), folder, given)
        outputs.append(model.semantics.rescorer.output.ravel().tolist())
    assert outputs[0] == pytest.approx(outputs[1], abs=1e-5)
    assert outputs[0] != outputs[2] == bundled_rescorer().output.ravel().tolist()


def test_cross_validation_uses_the_encoder(folder):
    words = {"kiln": "Four", "wine": "Vin", "coin": "Monnaie", "grave": "Sépulture"}
    records = [Record(w, f"The {w}", "", "en", (Keyphrase(k),)) for w, k in words.items()]
    model = train(records, language="fr", vocabulary=map(Keyphrase, THESAURUS))
    model.closed = True

    def f1():
        return (
            evaluate(model, training=records, methods=["learned"], limit=1)
            .methods["learned"]
            .overall.f1
        )

    without = f1()
    with_encoder(model, folder, records)
    assert (without < 0.5, f1()) == (True, 1)


def test_the_bundled_rescorer_can_be_rebuilt_with_the_inputs_that_it_has(folder):
    rebuilt = fit_bundled_rescorer([village_records(40)], Encoder(folder))
    assert rebuilt.hidden.shape == bundled_rescorer().hidden.shape


def test_a_real_model_from_the_hub_finds_german_subjects_for_an_english_text():
    subjects = ["Wasserversorgung", "Geldpolitik", "Brückenbau", "Künstliche Intelligenz", "Oper"]
    model = with_encoder(thesaurus_only(*subjects, language="de"), REAL)
    abstract = "How cities bring drinking water to their inhabitants, from wells to pipes."
    assert assigned(model, Record("1", "Urban water supply", abstract, "en"))[0] == subjects[0]
