"""Every kind of model, by its name in `model.kind`."""

from searchlogs.model.boosting import Boosting
from searchlogs.model.protocol import Model

KINDS: dict[str, type[Model]] = {"boosting": Boosting}
