"""A fitted estimator as a zip of JSON and NumPy arrays. Loading builds only the classes listed here."""

import inspect
import io
import json
import zipfile
import zlib
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.naive_bayes import ComplementNB, MultinomialNB
from sklearn.pipeline import Pipeline
from sklearn.svm import LinearSVC

from searchlogs.errors import DataError
from searchlogs.text.ensemble import Ensemble
from searchlogs.text.esa import ESA
from searchlogs.text.lemmas import LemmaPresence
from searchlogs.text.linear import PresenceSVM, WeightedSVM
from searchlogs.text.ngrams import TermCounts
from searchlogs.text.stack import Stack
from searchlogs.text.term_selection import ChiSquareSelector
from searchlogs.text.tree import C45
from searchlogs.text.vector_space import NearestNeighbours, Rocchio

FORMAT_VERSION = 1
MAX_UNPACKED_BYTES = 4 * 2**30
_MANIFEST = "searchlogs-text-model.json"
# Each keeps all that it needs to predict in its parameters and documented attributes.
_KINDS = (
    C45, ESA, ChiSquareSelector, ComplementNB, Ensemble, LemmaPresence, LinearSVC, MultinomialNB,
    NearestNeighbours, Pipeline, PresenceSVM, Rocchio, Stack, TermCounts, TfidfTransformer, WeightedSVM,
)  # fmt: skip
_CLASSES = {kind.__name__: kind for kind in _KINDS}
# What reading a damaged archive, or running the estimator in it, can raise.
DAMAGE = (
    zipfile.BadZipFile, zlib.error, ArithmeticError, AttributeError, EOFError, LookupError, MemoryError,
    OSError, RuntimeError, TypeError, ValueError,
)  # fmt: skip


def pack(fields: dict[str, Any]) -> bytes:
    """The same fields always give the same bytes."""
    arrays: list[Any] = []
    manifest = {"version": FORMAT_VERSION, **{name: _encode(value, arrays) for name, value in fields.items()}}
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr(zipfile.ZipInfo(_MANIFEST), json.dumps(manifest), zipfile.ZIP_DEFLATED)
        for number, array in enumerate(arrays):
            saved = io.BytesIO()
            np.save(saved, array, allow_pickle=False)
            archive.writestr(zipfile.ZipInfo(f"{number}.npy"), saved.getvalue(), zipfile.ZIP_DEFLATED, 1)
    return content.getvalue()


def unpack(content: bytes, name: str) -> dict[str, Any]:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise DataError(
                f"{name} unpacks to more than {MAX_UNPACKED_BYTES >> 30} GB, the limit for a model."
            )
        manifest = json.loads(archive.read(_MANIFEST))
        version = int(manifest.pop("version"))
        if version != FORMAT_VERSION:
            raise DataError(
                f"{name} has model format {version}, and this searchlogs reads format {FORMAT_VERSION}. "
                "Train the model again, or use the searchlogs that made it."
            )
        return {field: _decode(value, archive) for field, value in manifest.items()}


def is_model_file(path: Path) -> bool:
    if not (path.is_file() and zipfile.is_zipfile(path)):
        return False
    with zipfile.ZipFile(path) as archive:
        return _MANIFEST in archive.namelist()


def _is_learnt(attribute: str) -> bool:
    return attribute.endswith("_") and not attribute.startswith("_")


def _encode(value: Any, arrays: list[Any]) -> Any:
    if isinstance(value, np.generic):
        return value.item()
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, list | tuple):
        return [_encode(item, arrays) for item in value]
    if isinstance(value, np.ndarray):
        arrays.append(value)
        return {"array": len(arrays) - 1}
    if sparse.issparse(value):
        return {"sparse": _encode([value.data, value.indices, value.indptr], arrays), "shape": value.shape}
    kind = type(value).__name__
    if _CLASSES.get(kind) is not type(value):
        raise TypeError(f"A text model cannot hold a {kind}. It can hold: {', '.join(_CLASSES)}.")
    # Defaults are left out, so that a parameter that scikit-learn drops does not make old models unreadable.
    defaults = inspect.signature(type(value)).parameters
    given = {key: each for key, each in value.get_params(deep=False).items() if each != defaults[key].default}
    learnt = {key: each for key, each in vars(value).items() if _is_learnt(key)}
    return {
        "class": kind,
        "given": {key: _encode(each, arrays) for key, each in given.items()},
        "learnt": {key: _encode(each, arrays) for key, each in learnt.items()},
    }


def _decode(value: Any, archive: zipfile.ZipFile) -> Any:
    if isinstance(value, list):
        return [_decode(item, archive) for item in value]
    if not isinstance(value, dict):
        return value
    if "array" in value:
        return np.load(io.BytesIO(archive.read(f"{value['array']}.npy")), allow_pickle=False)
    if "sparse" in value:
        matrix = sparse.csr_array(tuple(_decode(value["sparse"], archive)), shape=tuple(value["shape"]))
        matrix.check_format(full_check=True)
        return matrix
    kind = _CLASSES[value["class"]]
    estimator = kind(**{key: _decode(each, archive) for key, each in value["given"].items()})
    for key in filter(_is_learnt, value["learnt"]):
        setattr(estimator, key, _decode(value["learnt"][key], archive))
    return estimator
