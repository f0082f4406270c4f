"""A symptom or risk factor that a query denies is not tagged, and the others in the query are."""

import pytest

from searchlogs.tagging.ontology import load_ontology


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("dark pee but no jaundice", "dark_urine"),
        ("belly ache no diarrhea or constipation", "abdominal_pain"),
        ("bloating without nausea, vomiting or diarrhea", "abdominal_swelling_or_pressure"),
        ("no jaundice no itching no back pain", ""),
        ("neither jaundice nor dark urine", ""),
        ("no fever but nausea or diarrhea", "nausea_or_vomiting loose_stool"),
        ("no jaundice just itchy skin", "itchy_skin"),
        ("nausea but no vomiting", "nausea_or_vomiting"),
        ("no vomiting, only nausea", "nausea_or_vomiting"),
        ("no nausea and vomiting", ""),
        ("back pain but no weight loss", "back_pain"),
        ("nausea no fever", "nausea_or_vomiting"),
        ("i don't have any pain in my lower back", ""),
        ("heartburn with no signs of acid reflux", "indigestion"),
        ("no blood clots in my leg", ""),
        ("i am not constipated but my stomach hurts", "abdominal_pain"),
        ("never had hepatitis", ""),
        ("no history of pancreatitis or ulcers", ""),
        ("non smoker with jaundice", "yellow_skin_or_eyes"),
        ("tested negative for hepatitis", ""),
        ("jaundice tested negative for hepatitis b", "yellow_skin_or_eyes"),
        ("jaundice, negative for hepatitis", "yellow_skin_or_eyes"),
        ("hep c test came back negative", ""),
        ("pancreatitis was ruled out", ""),
        ("pancreatitis and ulcers were ruled out", ""),
        ("stomach pain, pancreatitis ruled out", "abdominal_pain"),
        ("back pain and pancreatitis was ruled out", "back_pain"),
        ("back pain ruled out pancreatitis", "back_pain"),
        ("doctor ruled out an ulcer but i still have heartburn", "indigestion"),
        ("ct ruled out pancreatitis and ulcers", ""),
        ("they have ruled out pancreatitis", ""),
        ("weight loss but no back pain", "sudden_weight_loss"),
        # These deny nothing.
        ("pancreatitis was not ruled out", "pancreatitis"),
        ("they haven't ruled out pancreatitis", "pancreatitis"),
        ("no appetite", "loss_of_appetite"),
        ("no appetite, nausea or vomiting", "loss_of_appetite nausea_or_vomiting"),
        ("no energy and yellow skin", "yellow_skin_or_eyes"),
        ("can't eat", "loss_of_appetite"),
        ("no bowel movement", "constipation"),
        ("back pain not going away", "back_pain"),
        ("no reason weight loss", "sudden_weight_loss"),
        ("stool has no color", "light_stool"),
        ("non stop diarrhea", "loose_stool"),
        ("not only jaundice but itching", "yellow_skin_or_eyes itchy_skin"),
        ("no insurance back pain", "back_pain"),
        ("not pregnant, nausea every morning", "nausea_or_vomiting"),
        ("never had back pain like this", "back_pain"),
        ("is it jaundice or not", "yellow_skin_or_eyes"),
        ("jaundice clear urine", "yellow_skin_or_eyes"),
        ("why won't my diarrhea stop", "loose_stool"),
    ],
)
def test_only_what_is_denied_is_dropped(pancreatic, query, expected):
    assert pancreatic(query) == set(expected.split())


def test_lung_cancer(tagger):
    tags = tagger(load_ontology("lung_cancer"))
    assert tags("cough without chest pain or shortness of breath") == {"cough"}
    assert tags("not coughing up blood, no energy") == {"fatigue"}
    assert tags("cough but not out of breath") == {"cough"}
    assert tags("wheezing, never smoked") == {"wheezing"}
    assert tags("tuberculosis was ruled out") == set()


def test_a_symptom_worded_as_a_denial_needs_no_exception(load, tagger):
    symptoms = "{missed period: <no|missed> period, bleeding: bleeding, bloating: bloating}"
    tags = tagger(load(f"name: mine\ndisease: [ovarian cancer]\nsymptoms: {symptoms}\n"))
    assert tags("no period, bloating") == {"missed_period", "bloating"}
    assert tags("bloating with no vaginal bleeding") == {"bloating"}


def test_a_very_long_query_is_read_to_its_end(pancreatic):
    assert pancreatic("no jaundice or " * 5_000 + "fever but dark urine") == {"dark_urine"}
