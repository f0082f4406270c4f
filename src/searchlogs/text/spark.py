"""Apply a saved text model to a Spark DataFrame."""

from collections.abc import Iterator

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F
from pyspark.sql.types import StringType

from searchlogs.errors import UsageError
from searchlogs.text.model import PREDICTION_COLUMNS, TextModel, check_room_for_predictions


def predict_frame(frame: DataFrame, model: TextModel, text_column: str = "text") -> DataFrame:
    """`frame` with `predicted` and `confidence` added, both null where the model abstains.

    Only the text column crosses to Python, and each task loads the model once.
    """
    if text_column not in frame.columns or not isinstance(frame.schema[text_column].dataType, StringType):
        raise UsageError(f"The DataFrame has no string column {text_column!r}. Set text_column.")
    check_room_for_predictions(frame.columns, "The DataFrame")
    content = frame.sparkSession.sparkContext.broadcast(model.to_bytes())

    def classify(batches: Iterator[pa.Array]) -> Iterator[pa.Array]:
        loaded = TextModel.from_bytes(content.value)
        for texts in batches:
            yield pa.StructArray.from_arrays(loaded.predict_columns(texts), PREDICTION_COLUMNS)

    udf = F.arrow_udf(classify, "predicted string, confidence double")  # type: ignore[attr-defined]
    answer = udf(F.col("`" + text_column.replace("`", "``") + "`"))
    return frame.withColumns({name: answer[name] for name in PREDICTION_COLUMNS})
