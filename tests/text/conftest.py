import numpy as np
import pytest

WORDS = {
    "eye": ["cornea", "retina", "vision", "eyelid", "pupil"],
    "heart": ["artery", "pulse", "valve", "angina", "aorta"],
    "skin": ["rash", "blister", "eczema", "mole", "wart"],
}
FILLER = ["patient", "clinic", "morning", "doctor", "report", "week", "visit", "note"]


@pytest.fixture(scope="session")
def notes():
    """60 notes, each with four of its class's five words and two words that say nothing."""
    rng = np.random.default_rng(0)
    labels = list(WORDS) * 20
    texts = [
        " ".join([*rng.choice(WORDS[label], 4, replace=False), *rng.choice(FILLER, 2)]) for label in labels
    ]
    return texts, labels
