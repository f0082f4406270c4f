import pytest

from searchlogs.errors import DataError, UsageError
from searchlogs.text import TextModel, predict_frame


def test_a_saved_model_applies_to_a_dataframe(spark, notes, tmp_path):
    TextModel.train(*notes).save(tmp_path / "model")
    model = TextModel.load(tmp_path / "model")
    texts = ["retina cornea", None, "aorta valve", "", "eczema rash"]
    frame = spark.createDataFrame(list(enumerate(texts)), "id int, `note.text` string").coalesce(1)
    answered = predict_frame(frame, model, "note.text")
    rows = answered.collect()
    assert answered.columns == ["id", "note.text", "predicted", "confidence"]
    assert [row.predicted for row in rows] == ["eye", None, "heart", None, "skin"]
    assert [row.confidence for row in rows] == pytest.approx(model.predict_columns(texts)[1].to_pylist())
    with pytest.raises(UsageError, match="no string column 'id'"):
        predict_frame(frame, model, "id")
    with pytest.raises(DataError, match="already has a column"):
        predict_frame(answered, model, "note.text")
