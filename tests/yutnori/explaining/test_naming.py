"""Naming mistakes from evidence that is computed from rules, with no process."""

from dataclasses import replace

import numpy as np
import pytest

from oracle import suite
from oracle.compiled import answers
from oracle.dice import SAMPLES
from oracle.mistakes import Mistake, listed
from oracle.plays import codes
from oracle.replay import replay
from oracle.rules import RULES
from tests.helpers import rules_named
from yutnori.checking.budget import Phase
from yutnori.explaining import reporting
from yutnori.explaining.accounts import account_for
from yutnori.explaining.evidence import Evidence
from yutnori.explaining.faults import counterexamples, faults_of
from yutnori.explaining.fitting import search
from yutnori.explaining.measures import Departures, WrongAnswers
from yutnori.explaining.tracing.traces import TracedPlays
from yutnori.explaining.trials import apart, witnesses


def program(ids, plays_by=None, traced=True, has_time=True, extra=lambda dice: 0):
    """The `gather` of a program with these mistakes. Its plays may follow others."""
    rules, played = rules_named(*ids.split()), rules_named(*(plays_by or ids).split())

    def gather(evidence, run, phase, *, trace=False):
        run = list(run) if has_time or phase is Phase.ESSENTIAL else []
        given = {
            d: got + extra(d) for d, got in zip(run, answers(run, rules).tolist(), strict=True)
        }
        evidence = replace(evidence, answers={**evidence.answers, **given})
        for dice in run if trace and traced else ():
            if dice not in evidence.traced:
                begun, complete = codes(dice, played)
                found = TracedPlays(dice, begun, complete, given[dice], begun, events=1_000_000)
                evidence = evidence.with_trace(found)
        return evidence

    return gather


def account(ids, **how):
    gather = program(ids, **how)
    failing = witnesses(tuple(map(Mistake.parse, ids.split())))[:1] or suite.load().core[:9]
    evidence = gather(Evidence(), [*SAMPLES, *failing], Phase.ESSENTIAL)
    return account_for(evidence, gather, lambda: False, lambda fit: None)


def ids_of(found):
    return {each.id for each in found.fit}


@pytest.mark.parametrize(
    ("mistake", "reason"),
    [
        ("entry-short:inner-26:3", "landing"),
        ("finish-holds-one", "blocked"),
        ("pieces:3", "piece"),
        ("nine-dice", "die"),
        ("wrong-score:inner-27:28", "score"),
        ("pass-blocked", "pass"),
        ("exact-finish-refused", "refused"),
        ("lanes-apart-all", "blocked"),
        ("thirties-block-across-lanes", "blocked"),
    ],
)
def test_known_mistake_is_named_with_the_move_that_matters(mistake, reason):
    found = account(mistake)
    shown = counterexamples(found.fit, found.evidence)
    evidence = program(mistake)(found.evidence, shown, Phase.ANY, trace=True)
    (fault,) = faults = faults_of(found.fit, found.exact, evidence)
    diagnosis = reporting.diagnosis(reporting.explanation(faults, found))
    assert (diagnosis.matches[0].id, diagnosis.objection.reason) == (mistake, reason)
    # The play that is shown ends at the very move on which the two sets of rules differ.
    objecting = RULES if fault.seen.kind == "illegal" else rules_named(mistake)
    assert replay(fault.seen.play, objecting).move == len(fault.seen.play)


@pytest.mark.slow
@pytest.mark.parametrize(
    "ids",
    [
        "score:inner-24:42",
        "entry-leads:ring-34:2:ring-14",
        "exact-finish-blocked",
        "twins-block-one-way:inner-16:inner-30:inner-22:inner-24:inner-28:inner-26",
        "mark-not-restored:4",
        "score:inner-22:23 pass-finished",
    ],
)
def test_one_cause_is_one_mistake(ids):
    found = account(ids)
    assert (ids_of(found), found.exact) == (set(ids.split()), True)


@pytest.mark.slow
def test_little_time_gives_the_same_explanation_or_none():
    found = account("score:inner-24:42", has_time=False)
    assert (ids_of(found), found.exact) == ({"score:inner-24:42"}, True)
    assert account("score:inner-24:42", has_time=False, traced=False).fit == ()


@pytest.mark.slow
def test_answers_stand_in_where_there_is_no_trace():
    found = account("score:inner-19:45", traced=False)
    assert (ids_of(found), found.exact) == ({"score:inner-19:45"}, True)


@pytest.mark.slow
def test_fit_that_gives_every_answer_is_withheld_if_the_traces_contradict_it():
    assert account("no-collision:ring-40", plays_by="pieces:4").fit == ()


@pytest.mark.slow
def test_only_what_the_traces_show_is_kept_of_a_fit_that_fails_its_test():
    found = account("score:inner-19:18", extra=lambda dice: 7 * (dice[0] == 3))
    assert (ids_of(found), found.exact) == ({"score:inner-19:18"}, False)
    assert account("score:inner-19:18", extra=lambda dice: 7).fit == ()


def test_trace_says_which_of_the_rare_mistakes_to_try():
    evidence = program("score:inner-24:42")(
        Evidence(), suite.revealing()[:2], Phase.ANY, trace=True
    )
    _, narrow = Departures(evidence).candidates(RULES)
    scores = [each for each in narrow if each.name == "score"]
    assert Mistake.parse("score:inner-24:42") in scores
    assert len(scores) < sum(each.name == "score" for each in listed("rare")) / 2


@pytest.mark.slow
def test_mistake_that_a_later_one_makes_needless_is_dropped():
    gather = program("no-collision-on:inner-25:inner-30:inner-35:ring-40")
    measure = WrongAnswers(gather(Evidence(), suite.load().core, Phase.ANY))
    start = (Mistake.parse("no-collision:ring-40"),)
    best = search(measure, lambda: False, start)[0]
    assert len(best) == 1 and best != start
    assert search(measure, lambda: True) == [()]


def test_simulated_search_with_a_harmless_fault_has_the_legal_plays():
    dice = (1, 1, 2, 1, 1, 2, 1, 1, 2, 1)  # No piece can finish.
    faulty, legal = codes(dice, rules_named("stops-at-finished:0")), codes(dice, RULES)
    assert all(map(np.array_equal, faulty, legal))


def test_fault_of_the_search_is_never_called_harmless_for_lack_of_a_table():
    assert apart((Mistake.parse("finished-restarts"),), (), [], 1) is None
    assert apart((Mistake.parse("stops-at-finished:0"),), (), [], 1) is not None


@pytest.mark.slow
def test_two_mistakes_from_answers_alone_are_each_tested_against_their_absence():
    found = account("pass-finished twins-block:ring-30", traced=False)
    assert (ids_of(found), found.exact) == ({"pass-finished", "twins-block:ring-30"}, True)
