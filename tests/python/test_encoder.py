"""A real sentence encoder, which the first test to need it downloads."""

import importlib.util
import itertools

import killick
import numpy as np
import pytest
from killick import KillickError, TopicModel
from killick._base.resources import Resources
from killick._text import encoder

NAME = "Xenova/all-MiniLM-L6-v2"
SUBJECTS = [
    (["parcel", "package", "order", "shipment"], ["never arrived", "is delayed", "came late"]),
    (
        ["password", "username", "login", "passcode"],
        ["is rejected", "was forgotten", "needs a reset"],
    ),
]
ENDINGS = ["again", "this morning", "on Monday", "as usual", "somehow", "today", "sadly", "twice"]
TEXTS = [
    f"My {thing} {trouble} {ending}"
    for things, troubles in SUBJECTS
    for thing, trouble, ending in itertools.product(things, troubles, ENDINGS)
]


def encode(texts, name=NAME):
    return encoder.encode(name, texts, Resources())


def test_paraphrases_are_near_whatever_shares_their_batch():
    card, delivery, other = encode(
        ["my card never came", "the card is not delivered", "lunar dust"]
    )
    assert card @ delivery > 0.6 > 0.2 > card @ other
    folder = encoder._downloaded(NAME)
    network = encoder.OnnxEncoder(folder, folder / "onnx/model.onnx", 1)
    padded = network.encode(["my card never came", "word " * 60], lambda _: None)[0]
    assert padded == pytest.approx(card, abs=1e-5)


def test_a_script_that_the_encoder_cannot_read_gets_no_embedding():
    unread = ["包裹还没有送到", "Посылка так и не пришла", "Το δέμα δεν έφτασε", "الطرد لم يصل بعد"]
    read = ["Das Päckchen kam zu spät", "Great 😍 😍 😍", "a b c", "Parcel from 北京 is late", ""]
    assert [*encode([*unread, *read]).any(axis=1)] == [False] * 4 + [True] * 5


def test_the_end_of_a_long_text_counts():
    start, end = "The striker scored a late goal. " * 40, "Simmer the onions in butter. " * 40
    whole, first, last = encode([start + end, start, end])
    assert whole @ last > 0.5 > 0.2 > first @ last


def test_a_saved_model_encodes_nothing_twice(tmp_path, monkeypatch):
    stages = set()
    settings = {"themes": ["Late delivery"], "progress": lambda stage, _: stages.add(stage)}
    TopicModel(2, encoder=NAME, **settings).fit(TEXTS).save(tmp_path / "m")
    assert "encoding" in stages
    loaded = killick.load(tmp_path / "m")
    assert loaded.label(["The courier is late with my parcel"])[0].theme == "Late delivery"
    monkeypatch.setattr(encoder, "_loaded", None)
    is_late = np.array([label.theme == "Late delivery" for label in loaded.label(TEXTS)])
    assert is_late.tolist() == [True] * 96 + [False] * 96


def test_a_folder_serves_as_a_name_does():
    assert encode(["a folder"], encoder._downloaded(NAME)) == pytest.approx(encode(["a folder"]))


def test_a_name_from_a_file_downloads_nothing(monkeypatch):
    import huggingface_hub

    asked = []

    def missing(_name, *, local_files_only, **_options):
        asked.append(local_files_only)
        raise FileNotFoundError

    monkeypatch.setattr(huggingface_hub, "snapshot_download", missing)
    with pytest.raises(KillickError, match="not on this machine; name it"):
        encode(["text"], encoder.RecordedEncoder("someone/something"))
    assert asked == [True]
    with pytest.raises(KillickError, match=r"could not be fetched.*give its folder"):
        encode(["text"], "someone/something")


def test_what_is_no_encoder_is_refused(tmp_path, monkeypatch):
    with pytest.raises(KillickError, match=r"lacks tokenizer\.json"):
        encode(["text"], tmp_path)
    for name in ("tokenizer.json", "model.onnx"):
        (tmp_path / name).write_text("{}")
    with pytest.raises(KillickError, match="damaged"):
        encode(["text"], tmp_path)
    with pytest.raises(KillickError, match="an object with encode"):
        encode(["text"], 3)
    with pytest.raises(KillickError, match="these are counts"):
        TopicModel(2, encoder=NAME).fit(np.ones((5, 5)))
    monkeypatch.setattr(importlib.util, "find_spec", lambda _: None)
    with pytest.raises(KillickError, match=r"killick\[embeddings\]"):
        encode(["text"])
