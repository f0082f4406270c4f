"""A made-up study's metrics, through the real statistics."""

import copy
import json

import numpy as np
import pytest
from scipy.special import expit

from searchlogs.evaluation.balance import balance
from searchlogs.evaluation.calibration import calibration
from searchlogs.evaluation.comparisons import compare, compare_unpaired_users
from searchlogs.evaluation.leaks import leak_check
from searchlogs.evaluation.scored import Scored
from searchlogs.evaluation.subgroups import subgroup_table
from searchlogs.evaluation.summary import summarise
from searchlogs.settings.evaluation import EvaluationSettings

SETTINGS = EvaluationSettings(prevalence=0.00035)
EXCLUDED = {
    "automated": 12,
    "exploratory": 811,
    "no_symptom": 20_417,
    "short_lookup": 1_302,
    "already_treated": 0,
    "inactive": 233,
    "professional": 96,
    "unmatched": 4_871,
}


def scored_users(rng, positives, negatives, shift):
    label = np.arange(positives + negatives) < positives
    evidence = rng.normal(size=len(label)) + shift * label
    log_odds = max(shift, 0.1) * evidence - shift**2 / 2 + np.log(positives / negatives)
    return Scored(label, np.arange(len(label)) % 10, expit(log_odds))


def lead_cohort(rng, lead, positives, negatives, lost):
    def balances(count, scale):
        return {
            key: balance(rng.gamma(3, 40, positives), rng.gamma(3, scale, count))
            for key in ("duration_days", "queries")
        }

    excluded = EXCLUDED | {"short_lookup": EXCLUDED["short_lookup"] + lost}
    return {
        "lead_weeks": lead,
        "attrition": excluded | {"positive": positives, "negative": negatives},
        "matching": {
            "applied": True,
            "passed": True,
            "kept_share": negatives / (negatives + EXCLUDED["unmatched"]),
            "before": balances(negatives + EXCLUDED["unmatched"], 30),
            "after": balances(negatives, 40),
        },
    }


def build_metrics(positives=613, negatives=12_344, shift=1.6):
    rng = np.random.default_rng(0)
    sizes = {
        lead: (positives - at * (positives // 9), negatives - at * 3) for at, lead in enumerate((1, 5, 9))
    }
    leads = {lead: scored_users(rng, *size, shift / lead**0.2) for lead, size in sizes.items()}
    common = {str(lead): scored_users(rng, *sizes[9], shift / lead**0.2) for lead in sizes}
    first, users = leads[1], positives + negatives
    shares = {"back_pain": 0.4, "dark_urine": 0.2, "obesity": 0.03}
    members = {name: rng.random(users) < share for name, share in shares.items()}
    kinds = {"back_pain": "symptom", "dark_urine": "symptom", "obesity": "risk_factor"}
    classes = {"Overall": first, "Temporal": scored_users(rng, positives, negatives, shift / 2)}
    metrics = {
        "format_version": 1,
        "disease": "pancreatic cancer",
        "labels": "statements",
        "simulated": False,
        "warnings": [],
        "data": {"users": users + sum(EXCLUDED.values()), "queries": 3_180_230, "sessions": 1_543_740},
        "lead_weeks": 1,
        "folds": min(10, positives),
        "overall": summarise(first, SETTINGS),
        "leads": [{"lead_weeks": lead, **summarise(scored, SETTINGS)} for lead, scored in leads.items()],
        "cohort": [lead_cohort(rng, lead, *size, users - sum(size)) for lead, size in sizes.items()],
        "statement_patterns": {"just diagnosed": positives - positives // 3, "i have": positives // 3},
        "common_users": compare(common["1"], common, SETTINGS),
        "feature_weights": [
            {
                "feature": "distinct_symptoms",
                "class": "SymptomGeneral",
                "meaning": "Distinct symptoms searched for",
                "weight": 1.0,
                "direction": "positive",
            }
        ],
        "feature_classes": compare(first, classes, SETTINGS),
        "subgroups": subgroup_table(first, members, kinds, SETTINGS),
        "calibration": calibration(first, SETTINGS),
        "leak_checks": {
            key: leak_check(scored_users(rng, positives, negatives, 0))
            for key in ("shuffled_labels", "design_only")
        },
        "forward": {
            "as_of": "2014-09-01",
            "horizon_weeks": 8,
            "training_positives": positives // 2,
            **summarise(leads[9], SETTINGS),
        },
        "validation": {
            "study": "other",
            "shared_users_removed": 41,
            "experiential": compare_unpaired_users(leads, SETTINGS),
            "treated": {"not_measured": "Nobody searched for treatment."},
        },
        "settings": {"seed": 0, "ontology": "pancreatic_cancer", "evaluation": SETTINGS.model_dump()},
        "versions": {"searchlogs": "0.1.0"},
    }
    return json.loads(json.dumps(metrics, allow_nan=False))


@pytest.fixture(scope="session")
def make_metrics():
    return build_metrics


@pytest.fixture(scope="session")
def study():
    """Shared, so not to be changed."""
    return build_metrics()


@pytest.fixture
def metrics(study):
    return copy.deepcopy(study)
