import numpy as np
import pyarrow as pa
import pytest

from searchlogs.tagging.matcher import Matcher
from searchlogs.tagging.normalise import normalise
from searchlogs.tagging.ontology import load_ontology


@pytest.fixture(scope="session")
def tagger():
    """Gives, for an ontology, a function from a query to the names of its tags."""

    def build(ontology):
        matcher = Matcher(ontology)
        names = np.array([*ontology.concept_ids, "disease", "statement", "specific", "treatment"])

        def tags(query):
            found = matcher.match(normalise(pa.array([query])))
            concepts = np.unpackbits(found.concepts[0], count=len(names) - 4, bitorder="little")
            flags = [found.names_disease, found.statement, found.specific_treatment, found.treatment]
            return set(names[np.concatenate([concepts, *flags]) > 0].tolist())

        return tags

    return build


@pytest.fixture(scope="session")
def pancreatic(tagger):
    return tagger(load_ontology("pancreatic_cancer"))


@pytest.fixture
def load(tmp_path):
    def load_text(text):
        path = tmp_path / "mine.yaml"
        path.write_bytes(text.encode() if isinstance(text, str) else text)
        return load_ontology(str(path))

    return load_text
