"""What a query says of the speaker's own diagnosis. These are rules of the language, so any disease has them."""

from functools import cache

import pyarrow as pa
import pytest

from searchlogs.tagging.matcher import Matcher
from searchlogs.tagging.normalise import normalise
from searchlogs.tagging.ontology import Ontology, load_ontology

# In each wording, X is the disease's name.
NEW = """
i have X
i have stage 3c X
i have stage IIIC X
diagnosed with stage 2 b X
not only do i have X but my insurance ran out
not only was i diagnosed with X, i lost my job
just diagnosed with high grade serous X
i was diagnosed with stage 3c high-grade serous epithelial X
i have poorly differentiated X
i was diagnosed with stage 2 pleomorphic X
i was diagnosed with X yesterday
i was diagnosed with X last week
i was diagnosed with X 2 weeks ago
diagnosed with X 3 days ago
i was diagnosed with X less than a month ago
i've had X for two weeks
they told me i had X
i found out yesterday i had X
i had X surgery last week
i have X, quit smoking 10 years ago
i quit smoking 10 years ago and now i have X
i smoked for 30 years i have X
i had breast cancer 10 years ago and was just diagnosed with X
i am a breast cancer survivor and i was just diagnosed with X
i was just diagnosed with X, my dad died of it 10 years ago
i have X and my mom had X 20 years ago
just diagnosed with X chance of remission
just diagnosed with X will it come back
just diagnosed with X at age 45
just diagnosed with X in my 30s
i have X survivor stories
i have X is back pain normal
i have X and 6 months to live
i have X and back pain for 3 months
my biopsy came back positive for X
i am 45 years old and i have X
i have X but never smoked
i have X as a young mom
doctor called to confirm i have X
i was misdiagnosed with ibs but i have X
gallstones were ruled out, i have X
i have X what is wrong with my stomach
"""
PAST = """
i had X
i had X 10 years ago
i had X as a child
i had X in 2005
had X 5 years ago
i was diagnosed with X last year
i was diagnosed with X last summer
i was diagnosed with X a month ago
i was diagnosed with X 6 weeks ago
i was diagnosed with X about two and a half years ago
i was diagnosed with stage 2 X many years ago
i was diagnosed with X when i was 12
i was diagnosed with X at age 30
i was diagnosed with X in the 90s
i was diagnosed as a teenager with X
i was diagnosed over 3 years ago with X
five years ago i was diagnosed with X
last year the doctor told me i had X
diagnosed with X 18 months ago
i was told i had X a decade ago
i have X, diagnosed 4 yrs ago
i have had X for 6 years
i've had X since childhood
i have been living with X for a long time
i was treated for X years ago
3 years since my X diagnosis
i am a X survivor
i'm a 5 year X survivor
i am a two time survivor of X
as a X survivor can i give blood
X survivor here
i survived X
after surviving X can i get life insurance
years ago i was treated for X
i beat X
i used to have X
i have a history of X
i am X free
i no longer have X
i am in remission from X
my X is in remission
i have X in remission
my X is back
my X has come back
my X returned
my X relapsed
i think my X is back
is my X back
what if my X comes back
X came back what do i do
i have recurrent X
just diagnosed with recurrent X
i have a recurrence of X
i have X again
i was diagnosed with X for the second time
i was diagnosed with X in 2019 and it came back
i had X but it was caught early
"""
NEITHER = """
scan cannot rule out that i have X
doctors can't exclude the possibility that i have X
they haven't ruled out that i have X
there is no evidence that i have X
it is unclear that i have X
doctor can't say for sure i have X
biopsy to confirm i have X
my doctor suspects i have X
it seems i have X
they ruled out i have X
nothing shows that i have X
i was diagnosed with X by mistake
i was diagnosed with X in error
i was wrongly diagnosed with X
doctor mistakenly told me i have X
i was diagnosed with X but they were wrong
i was told i had X but it was a mistake
i was told i have X but i don't
i have suspected X
i have X or not
i never had X
i have never been diagnosed with X
i thought i had X 10 years ago
my mom had X 10 years ago
my dad is a X survivor
my wife's X is back
i have a family history of X
X survivor stories
X recurrence rate
can X come back
can i beat X
i am a X nurse
i am not a X survivor
"""
YEARS = {
    "i was diagnosed with X in 2005": 2005,
    "diagnosed with X in March of 2013": 2013,
    "i was diagnosed with X on 12/03/2011": 2011,
    "i was diagnosed in 1998 with X": 1998,
    "i was diagnosed back in june 2009 with X": 2009,
    "in 2005 i was diagnosed with X": 2005,
    "i have had X since 2012": 2012,
    "i have X, diagnosed 2010": 2010,
    "born 1950, quit smoking in 1999, and i was diagnosed with X in 2014": 2014,
    "i have X, quit smoking in 1999": 0,
    "i have X best hospitals 2014": 0,
    "i have X and my dad had X in 1990": 0,
    "i have X 20055": 0,
}


@cache
def matcher(disease):
    if disease in ("pancreatic cancer", "lung cancer"):
        return Matcher(load_ontology(disease.replace(" ", "_")))
    names = ["diabetes", "diabetic"] if disease == "diabetes" else [disease]
    return Matcher(Ontology.model_validate({"name": "mine", "disease": names, "symptoms": {"pain": "pain"}}))


def readings(disease, wordings):
    found = matcher(disease).match(normalise(pa.array([each.replace("X", disease) for each in wordings])))
    assert found.names_disease.all()
    columns = [(found.statement > 0).tolist(), found.past_diagnosis.tolist(), found.stated_year.tolist()]
    return dict(zip(wordings, zip(*columns, strict=True), strict=True))


each_disease = pytest.mark.parametrize(
    "disease", ["pancreatic cancer", "lung cancer", "ovarian cancer", "diabetes"]
)


@each_disease
@pytest.mark.parametrize(
    ("lines", "expected"),
    [(NEW, (True, False, 0)), (PAST, (False, True, 0)), (NEITHER, (False, False, 0))],
    ids=["new", "past", "neither"],
)
def test_a_diagnosis_is_new_or_past_or_not_stated(disease, lines, expected):
    found = readings(disease, lines.strip().splitlines())
    assert {wording: reading for wording, reading in found.items() if reading != expected} == {}


@each_disease
def test_only_the_year_of_the_diagnosis_is_given(disease):
    assert readings(disease, list(YEARS)) == {wording: (True, False, year) for wording, year in YEARS.items()}


def test_a_disease_named_by_an_adjective():
    new = [
        "i am diabetic",
        "im diabetic feet tingling",
        "i'm a type 2 diabetic what can i eat",
        "just found out i am diabetic",
    ]
    past = [
        "i have been diabetic for 20 years",
        "i've been a diabetic since i was 9",
        "i used to be diabetic",
    ]
    neither = ["am i diabetic", "i think i am diabetic", "i am not diabetic", "how do i know if i'm diabetic"]
    neither += [
        "i am pre diabetic",
        "i am borderline diabetic",
        "my cat is diabetic",
        "i have a diabetic cat",
    ]
    assert readings("diabetes", new + past + neither) == (
        dict.fromkeys(new, (True, False, 0))
        | dict.fromkeys(past, (False, True, 0))
        | dict.fromkeys(neither, (False, False, 0))
    )


def test_a_text_of_many_years_is_read_in_linear_time():
    wording = "i was diagnosed with X in 2005" + " 1999" * 50_000
    assert list(readings("diabetes", [wording]).values()) == [(True, False, 2005)]
