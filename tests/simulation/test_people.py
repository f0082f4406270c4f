"""What the placebo rests on: without signal, patients are ordinary users until their last week."""

import numpy as np
import pytest
from scipy.stats import ks_2samp

from searchlogs.settings.simulation import SimulationSettings
from searchlogs.simulation.activity import draw_sessions, query_times
from searchlogs.simulation.draws import WEEK
from searchlogs.simulation.people import Kind, draw_concepts, draw_people
from searchlogs.simulation.phrasebook import THEMES
from searchlogs.simulation.queries import added_queries
from searchlogs.simulation.signs import CONCEPTS, SYMPTOM_COUNT

USERS = 10_000


def draw(**changes):
    settings, rng = SimulationSettings(patient_share=0.2, **changes), np.random.default_rng(1)
    sessions = draw_sessions(rng, USERS, settings)
    people = draw_people(rng, np.arange(USERS), sessions, settings)
    return sessions, people, draw_concepts(rng, people, sessions, settings)


@pytest.fixture(scope="module")
def placebo():
    return draw(signal=False)


def test_drawn_sessions_are_those_that_the_30_minute_rule_finds(placebo):
    sessions, _, _ = placebo
    session, time = query_times(np.random.default_rng(0), sessions)
    same_user, gap = np.diff(sessions.user[session]) == 0, np.diff(time)
    assert (gap[same_user] > 0).all()
    assert np.array_equal(~same_user | (gap > 1800), np.diff(session) > 0)


def test_a_diagnosis_opens_one_of_the_users_own_sessions(placebo):
    sessions, people, _ = placebo
    opens = np.abs(sessions.start - people.event_at[sessions.user] - 10) <= 10
    assert np.array_equal(sessions.user[opens], np.arange(USERS))


def test_patients_are_busier_unless_that_is_switched_off(placebo):
    def ratio(sessions, people, _):
        patient = people.kind == Kind.PATIENT
        assert patient.mean() == pytest.approx(0.2, abs=0.015)
        return sessions.per_user[patient].mean() / sessions.per_user[~patient].mean()

    assert ratio(*placebo) > 1.25
    assert ratio(*draw(busy_patients=False)) == pytest.approx(1, abs=0.08)


def test_without_signal_age_and_concepts_say_nothing(placebo):
    sessions, people, concept = placebo
    patient = people.kind == Kind.PATIENT
    assert ks_2samp(people.age[patient], people.age[~patient]).pvalue > 0.01
    after_first = np.arange(len(concept)) > people.first_symptom_session[sessions.user]
    looked_up = after_first & (sessions.start < people.event_at[sessions.user])
    shares = [(concept[looked_up & who[sessions.user]] >= 0).mean() for who in (patient, ~patient)]
    assert shares[0] == pytest.approx(shares[1], rel=0.12)


def test_only_the_disease_and_its_treatment_are_added_before_the_last_week(placebo):
    _, people, _ = placebo
    themes = set()
    for added in added_queries(np.random.default_rng(0), people, days=540):
        early = (people.kind[added.user] == Kind.PATIENT) & (added.time < people.event_at[added.user] - WEEK)
        themes |= {THEMES[theme] for theme in added.theme[early]}
    assert themes == {"naming", "worried", "treatment"}


def test_a_four_week_signal_changes_only_patients_last_four_weeks(placebo):
    sessions, people, concept = placebo
    _, signalled_people, signalled = draw(signal_weeks=4)
    changed = np.flatnonzero(signalled != concept)
    user = sessions.user[changed]
    assert np.array_equal(signalled_people.age, people.age)
    assert (people.kind[user] == Kind.PATIENT).all()
    assert set((people.event_at[user] - sessions.start[changed]) // WEEK) == {0, 1, 2, 3}


def test_early_signs_never_move_the_first_symptom():
    sessions, people, concept = draw(symptom_share=1)
    symptom = np.flatnonzero((concept >= 0) & (concept < SYMPTOM_COUNT))
    _, first = np.unique(sessions.user[symptom], return_index=True)
    assert np.array_equal(symptom[first], people.first_symptom_session)


@pytest.mark.parametrize(
    ("name", "percent_in_table_6"),
    [("nausea_or_vomiting", 21.1), ("back_pain", 7.4), ("dark_urine", 1.7), ("chills_or_fever", 11.8)],
)
def test_background_rates_are_near_the_papers(placebo, name, percent_in_table_6):
    sessions, people, concept = placebo
    after_first = np.arange(len(concept)) >= people.first_symptom_session[sessions.user]
    looked_up = after_first & (sessions.start < people.event_at[sessions.user] - WEEK)
    searchers = np.unique(sessions.user[looked_up & (concept == CONCEPTS.index(name))])
    percent = 100 * len(searchers) / len(np.unique(sessions.user[looked_up]))
    assert percent == pytest.approx(percent_in_table_6, rel=0.35)
