"""The file that holds the default model and the table of well-known sites."""

from dataclasses import fields
from functools import cache
from pathlib import Path

import numpy as np

from searchlogs.errors import UsageError
from searchlogs.topics.hosts import HostTable
from searchlogs.topics.linear import LinearTopicModel

MODEL_FILE = Path(__file__).with_name("default.npz")
FORMAT_VERSION = 1


def write_model(path: Path, model: LinearTopicModel, sites: HostTable) -> None:
    arrays = {field.name: getattr(model, field.name) for field in fields(model)}
    np.savez_compressed(path, version=FORMAT_VERSION, site_keys=sites.keys, site_codes=sites.codes, **arrays)


@cache
def read_model(path: Path = MODEL_FILE) -> tuple[LinearTopicModel, HostTable]:
    with np.load(path, allow_pickle=False) as arrays:
        if arrays["version"] != FORMAT_VERSION:
            raise UsageError(
                f"{path} has format {arrays['version']}, but this release reads format {FORMAT_VERSION}. "
                "Reinstall searchlogs, or rebuild the topic model."
            )
        model = LinearTopicModel(**{field.name: arrays[field.name] for field in fields(LinearTopicModel)})
        return model, HostTable(arrays["site_keys"], arrays["site_codes"])
