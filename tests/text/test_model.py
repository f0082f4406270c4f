import io
import json
import pickle
import zipfile

import numpy as np
import pytest

from searchlogs.errors import DataError
from searchlogs.text import Method, TextModel

ASKED = [
    "cornea retina vision pupil eyelid",
    "ARTERY, pulse, valve, aorta, angina",
    "rash wart mole eczema blister",
]
MANIFEST = "searchlogs-text-model.json"


@pytest.fixture(scope="module")
def saved(notes):
    return TextModel.train(*notes, "rocchio").to_bytes()


def with_entry(content, name, change):
    changed = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(changed, "w") as new:
        for entry in old.namelist():
            new.writestr(entry, change(old.read(entry)) if entry == name else old.read(entry))
    return changed.getvalue()


@pytest.mark.parametrize("method", Method)
def test_a_saved_model_answers_as_the_trained_one(method, notes, tmp_path):
    model = TextModel.train(*notes, method)
    model.save(tmp_path / "model")
    asked = [*ASKED, "", None, "  ", "qqq zzz"]
    labels, confidences = TextModel.load(tmp_path / "model").predict(asked)
    assert labels[:6] == ["eye", "heart", "skin", None, None, None]
    assert (labels[6] is None) == (method == "esa")
    assert ((confidences[:3] > 1 / 3) & (confidences[:3] <= 1)).all()
    np.testing.assert_array_equal(confidences, model.predict(asked)[1])


def test_training_twice_gives_the_same_file(notes):
    assert TextModel.train(*notes).to_bytes() == TextModel.train(*notes).to_bytes()


def test_unseen_words_get_little_confidence(notes):
    assert TextModel.train(*notes).predict(["qqq zzz"])[1][0] < 0.6


@pytest.mark.parametrize("method", Method)
def test_one_row_for_each_class_is_enough_to_train(method):
    labels, _ = TextModel.train(["the sore eye", "the weak heart"], ["a", "b"], method).predict(["sore eye"])
    assert labels == [None if method == "esa" else "a"]


@pytest.mark.parametrize(
    ("texts", "asked"),
    [
        (["the sore eye", "the weak heart"], ["eye", "heart"]),
        (["我头痛得厉害", "明天的天气预报"], ["头痛", "天气"]),
        (["сильно болит голова", "прогноз погоды на завтра"], ["Болит ГОЛОВА", "прогноз погоды"]),
        (["عندي صداع شديد", "حالة الطقس غدا"], ["صداع", "الطقس"]),
        (["😀", "😢"], ["so 😀", "so 😢"]),
    ],
)
def test_the_default_learns_from_two_rows_in_any_script(texts, asked):
    assert TextModel.train(texts, ["a", "b"]).predict(asked)[0] == ["a", "b"]


@pytest.mark.parametrize("rare", [1, 2, 3])
def test_the_default_finds_a_class_with_very_few_rows(rare, notes):
    added = ["broken femur fracture", "femur fracture cast", "fracture of the femur"][:rare]
    model = TextModel.train([*notes[0] * 3, *added], ["other"] * 180 + ["bone"] * rare)
    assert model.predict(["broken femur fracture", ASKED[0]])[0] == ["bone", "other"]


def test_an_accent_stored_in_two_ways_makes_one_class():
    model = TextModel.train(["eye", "ear", "lip"], ["le\u0301ger", "l\u00e9ger", "grave"], "svm")
    assert model.classes == ("grave", "le\u0301ger")


def test_integer_labels_with_gaps_keep_their_spelling():
    assert TextModel.train(["eye", "ear", "lip"], [1.0, float("nan"), 2.0], "svm").classes == ("1", "2")


@pytest.mark.parametrize(
    ("texts", "labels", "message"),
    [
        (["a", "b"], ["x", "x"], "same label"),
        (["", None], ["x", "y"], "No row has both"),
        (["a", "b"], ["x"], "2 texts but 1 labels"),
        (["a"] * 30, [f"id {row}" for row in range(30)], "Labels must repeat"),
    ],
)
def test_rows_that_cannot_be_learnt_from(texts, labels, message):
    with pytest.raises(DataError, match=message):
        TextModel.train(texts, labels)


def test_another_format_version_is_named(saved):
    newer = with_entry(saved, MANIFEST, lambda old: json.dumps({**json.loads(old), "version": 99}))
    with pytest.raises(DataError, match="model format 99"):
        TextModel.from_bytes(newer)


def test_damaged_files_pickles_and_unknown_classes_are_refused(saved):
    objects = io.BytesIO()
    np.save(objects, np.array([{}]), allow_pickle=True)
    for content in (
        b"",
        saved[:-40],
        pickle.dumps({}),
        with_entry(saved, "0.npy", lambda _: objects.getvalue()),
        with_entry(saved, MANIFEST, lambda old: old.replace(b'"Rocchio"', b'"Unknown"')),
    ):
        with pytest.raises(DataError, match="not a searchlogs text model"):
            TextModel.from_bytes(content)
