"""A user's model from `searchlogs text train`, standing in for the default one."""

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from searchlogs.errors import SearchlogsError, UsageError
from searchlogs.text.model import TextModel
from searchlogs.topics import TOPICS
from searchlogs.topics.codes import topic_codes


class CustomTopicModel:
    def __init__(self, name: str, content: bytes) -> None:
        try:
            self._model = TextModel.from_bytes(content, name)
        except SearchlogsError as error:
            raise UsageError(f"topics.model: {error}") from None
        codes = topic_codes(pa.array(self._model.classes))
        # The labels are not quoted: with its columns swapped, a training file makes queries into labels.
        if not codes.all():
            raise UsageError(
                f"topics.model: {np.count_nonzero(codes == 0)} of the {len(codes)} labels in {name} are not "
                f"topics. Train it again with labels from: {', '.join(TOPICS)}."
            )

    def topics(self, texts: pa.Array) -> NDArray[np.uint8]:
        return topic_codes(self._model.predict_columns(texts)[0])
