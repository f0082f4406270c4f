"""The shipped ontologies, on words as people type them."""

import pytest

from searchlogs.tagging.ontology import load_ontology

# Table 1 of the paper: each concept, in order, with its example synonyms.
TABLE_1 = {
    "back_pain": "pain in lower back, lowback pain",
    "blood_clot": "blood clots, thrombosis",
    "dark_or_tarry_stool": "dark poop, tarry feces",
    "dark_urine": "orange pee, brown urine",
    "enlarged_gall_bladder": "swollen gallbladder, inflamed gallbladder",
    "floating_stool": "floating stool, floaters",
    "greasy_stool": "greasy poop, oily feces",
    "high_blood_sugar": "frequent urination, sudden diabetes",
    "itchy_skin": "skin itching, hands itchy",
    "yellow_skin_or_eyes": "jaundice, yellow eyes",
    "light_stool": "pale stool, white crap",
    "loss_of_appetite": "poor appetite, decreased appetite, not hungry",
    "nausea_or_vomiting": "throwing up, nauseous",
    "smelly_stool": "stinky feces, smelly poop",
    "sudden_weight_loss": "unexplained weight loss, weight loss sudden",
    "taste_changes": "changes in taste, dysgeusia",
    "loose_stool": "loose feces, loose stool, diarrhea",
    "constipation": "constipated, backed up",
    "indigestion": "acid reflux, heartburn",
    "abdominal_swelling_or_pressure": "swollen stomach, pressure abdomen",
    "abdominal_pain": "belly pain, stomach ache",
    "alcoholism": "heavy drinking, alcoholics anonymous, alcoholic",
    "hepatitis": "hep b, hep c",
    "pancreatitis": "pancreatitis",
    "ulcers": "ulcer",
    "obesity": "obese, very fat, extremely fat",
    "smoking": "smoker, cigarette, cigar",
    "chills_or_fever": "chills, fever",
    "multiple_endocrine_neoplasia": "men1",
    "hereditary_nonpolyposis_colorectal_cancer": "lynch syndrome, hnpcc",
    "von_hippel_lindau_syndrome": "hippel-lindau syndrome",
    "hereditary_intestinal_polyposis_syndrome": "peutz-jeghers syndrome",
    "familial_atypical_multiple_mole_melanoma_syndrome": "fammm, b-k mole syndrome",
}


def test_the_concepts_are_those_of_table_1():
    ontology = load_ontology("pancreatic_cancer")
    assert ontology.concept_ids == tuple(TABLE_1)
    assert (len(ontology.symptom_ids), len(ontology.risk_factor_ids)) == (21, 12)


@pytest.mark.parametrize(("concept", "examples"), TABLE_1.items())
def test_the_examples_and_names_of_table_1(pancreatic, concept, examples):
    for example in examples.split(", "):
        assert pancreatic(example) == {concept}, example
    assert concept in pancreatic(concept)


@pytest.mark.parametrize(
    "query",
    [
        "fever pitch soundtrack",
        "charcoal smoker",
        "calories in alcoholic beverages",
        "floaters in my eye",
        "churchills",
        "black bar stools",
        "diarrhea in dogs",
        "blink reflex",
        "pizza fever",
        "",
    ],
)
def test_look_alikes_have_no_concept(pancreatic, query):
    assert pancreatic(query) == set()


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("my back hurts", {"back_pain"}),
        ("pain in my lower back", {"back_pain"}),
        ("diarhea", {"loose_stool"}),
        ("Heart-burn", {"indigestion"}),
        ("blood sugar 245", {"high_blood_sugar"}),
        ("blood sugar 95", set()),
        ("pale stool and dark urine", {"light_stool", "dark_urine"}),
        ("dark urine pale stool", {"light_stool", "dark_urine"}),
        ("black stool yellow eyes", {"dark_or_tarry_stool", "yellow_skin_or_eyes"}),
        ("lost 9lbs in a month", {"sudden_weight_loss"}),
        ("i've dropped about two stone since christmas", {"sudden_weight_loss"}),
        ("how to lose 9lbs in a month", set()),
        ("sick every time i have a meal", {"nausea_or_vomiting"}),
        ("bowel movements have stopped", {"constipation"}),
        ("food didn't appeal to me", {"loss_of_appetite"}),
        ("boating tips", set()),
        ("whipple procedure", {"specific", "treatment"}),
        ("5-FU side effects", {"treatment"}),
        ("whipple disease", set()),
    ],
)
def test_tags(pancreatic, query, expected):
    assert pancreatic(query) == expected


@pytest.mark.parametrize(
    "query",
    [
        "i was just diagnosed with pancreatic cancer",
        "why did i get cancer in pancreas",
        "just dx'd w/ stage IV pancreatic canser",
        "I’ve got cancer of the pancreas and my dad had it too",
        "my biopsy came back positive for pancreatic adenocarcinoma",
    ],
)
def test_statements_of_diagnosis(pancreatic, query):
    assert pancreatic(query) == {"disease", "statement"}


@pytest.mark.parametrize(
    "query",
    [
        "my dog was just diagnosed with pancreatic cancer",
        "my biopsy is negative for pancreatic cancer",
        "my mom has pancreatic cancer",
        "alex trebek i have pancreatic cancer",
        "do i have pancreatic cancer",
        "i'm scared i have pancreatic cancer",
        "what if the doctor tells me i have pancreatic cancer",
        "i don't have pancreatic cancer",
        "stage iv pancreatic cancer prognosis",
        "can cancer spread from a long way off to the pancreas",
    ],
)
def test_naming_the_disease_is_not_a_statement(pancreatic, query):
    assert pancreatic(query) == {"disease"}


def test_a_very_long_query_is_read_to_its_end(pancreatic):
    query = "pancreatic pain in my " * 20_000 + "back and i have pancreatic cancer"
    assert pancreatic(query) == {"back_pain", "disease", "statement"}


def test_lung_cancer(tagger):
    tags = tagger(load_ontology("lung_cancer"))
    assert tags("I was just diagnosed with stage 3 non-small cell lung cancer") == {"disease", "statement"}
    assert tags("my dad has NSCLC") == {"disease"}
    assert tags("i have pancreatic cancer") == set()
    assert tags("coughing up blood") == {"cough", "coughing_up_blood"}
    assert tags("can't catch my breath and weezing") == {"shortness_of_breath", "wheezing"}
    assert tags("husky voice") == {"hoarseness"}
    assert tags("passive smoking") == {"second_hand_smoke"}
    assert tags("tagrisso rash") == {"specific", "treatment"}
    assert tags("kennel cough") == tags("metal fatigue") == set()
