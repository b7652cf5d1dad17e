"""Find the mistakes that a wrong solver makes: search the evidence, then try to refute the fit."""

from collections.abc import Callable
from itertools import islice
from typing import NamedTuple

from oracle import suite
from oracle.mistakes import STYLE, Fit, rules_for, without
from yutnori.checking.budget import Phase
from yutnori.explaining.evidence import Evidence, Gather, traced_until
from yutnori.explaining.fitting import search
from yutnori.explaining.measures import Change, Departures, WrongAnswers
from yutnori.explaining.trials import apart, neighbours, pool_for, witnesses
from yutnori.tracing.traces import NOISE

EVENTS = 9_000_000  # Tracing stops after so many.
STRONGEST = 16  # The first core inputs, which expose the commonest faults.
FEW, NEARBY = 8, 120  # With under FEW wrong answers, look for more among NEARBY similar inputs.
ROUNDS, RIVALS = 4, 3
FRESH = 6  # Inputs on which a fit is wrong, and as many others. Answers alone need five times that.
SEEN = 20  # Departures that a mistake must remove, to be named though the fit failed its test.


class Account(NamedTuple):
    evidence: Evidence
    fit: Fit = ()
    exact: bool = False
    equals: tuple[Fit, ...] = ()  # Rivals that give the same answer on every input.


def _is_contradicted(changes: list[Change]) -> bool:
    """Return whether the mistakes add too many departures, by predicting unseen plays."""
    return sum(each.added for each in changes) > NOISE * sum(each.removed for each in changes)


def _tested(fits: list[Fit], evidence: Evidence, gather: Gather) -> Account:
    """Test the best fit on new inputs, and return the resulting account.

    A fit is exact if it predicts every answer, including the new ones, and no trace contradicts it.
    It is tested where it differs from each rival, from itself without one mistake, and from the
    true rules.
    """
    fit, plays = fits[0], Departures(evidence)
    if _is_contradicted(plays.changes((), fit)):
        return Account(evidence, fit)
    is_seen = bool(plays.traces) and 0 == plays.loss_of(fit) < plays.loss_of(())
    if not is_seen:
        evidence = gather(evidence, suite.load().core, Phase.GATHERING)
    pool = pool_for(evidence)
    rivals = [
        *fits[1 : 1 + RIVALS],
        *(without(fit, part) for part in fit if fit[1:] and not is_seen),
    ]
    telling = {rival: apart(fit, rival, pool, 1 if is_seen else 4) for rival in rivals}
    count = FRESH if is_seen else 5 * FRESH
    wrong = [*witnesses(fit)[:1], *(apart(fit, (), pool, count) or ())]
    wrong = [dice for dice in dict.fromkeys(wrong) if dice not in evidence.answers]
    first = [*(dice for each in telling.values() for dice in each or ()), *[*wrong, *pool][:2]]
    # Where the traces show just this fit, a slow program needs only the first few.
    evidence = gather(evidence, first, Phase.ESSENTIAL if is_seen else Phase.TESTING)
    evidence = gather(
        evidence, [*wrong[:FRESH], *pool[:FRESH], *wrong, *pool[:count]], Phase.TESTING
    )
    needed = {*first} if is_seen else {*first, *[*wrong[:FRESH], *pool][: 2 * FRESH]}
    # Any rules that allow no play at all would predict a program that never scores.
    scores = any(score > 0 for score in evidence.scores.values())
    exact = scores and needed <= evidence.answers.keys() and not evidence.misses(fit)
    return Account(evidence, fit, exact, tuple(each for each in telling if telling[each] is None))


def _refined(
    account: Account,
    measure: type[Departures | WrongAnswers],
    gather: Gather,
    stop: Callable[[], bool],
    tell: Callable[[Fit], object],
) -> Account:
    """Repeat the search and the test for as long as the test finds evidence against the fit."""
    evidence, fit = account.evidence, account.fit
    for _ in range(ROUNDS):
        found = search(measure(evidence), stop, fit)
        fit, before = found[0], evidence
        fits = [*found, *((*each, STYLE) for each in found if STYLE not in each)]
        while fits := [each for each in fits if without(each, STYLE) and not evidence.misses(each)]:
            tell(fits[0])
            if (tested := _tested(fits, evidence, gather)).exact:
                return tested
            evidence = tested.evidence
            if not evidence.misses(fits[0]):
                return tested  # The budget or a trace has ended its test.
        evidence = gather(evidence, evidence.misses(fit)[:2], Phase.GATHERING, trace=True)
        rules = rules_for(*fit, lanes=True)
        if measure(evidence).loss(rules) <= measure(before).loss(rules) or stop():
            break
    return Account(evidence, fit)


def _seen_in_the_traces(fit: Fit, evidence: Evidence) -> Fit:
    """Keep each mistake that removes most of the remaining illegal plays, or of the missed ones.

    Keep none unless together they predict at least one of the wrong answers.
    """
    plays, seen = Departures(evidence), []
    for mistake in fit:
        changes = plays.changes(without(fit, mistake), fit)
        is_main = any(each.removed >= max(SEEN, each.before / 2) for each in changes)
        if is_main and not _is_contradicted(changes):
            seen.append(mistake)
    explains = set(evidence.misses(())).difference(evidence.misses(tuple(seen)))
    return tuple(seen) if explains else ()


def first_traces(evidence: Evidence, gather: Gather) -> Evidence:
    inputs = [*evidence.misses(())[:1], *suite.revealing()[:2]]
    return gather(evidence, inputs, Phase.ESSENTIAL, trace=True)


def account_for(
    evidence: Evidence, gather: Gather, stop: Callable[[], bool], tell: Callable[[Fit], object]
) -> Account:
    """Find and test the best fit. `tell` is called with each fit that is about to be tested."""
    core, evidence = suite.load().core, first_traces(evidence, gather)
    evidence = traced_until(
        lambda each: each.events > EVENTS, evidence, suite.revealing(), Phase.GATHERING, gather
    )
    account = Account(gather(evidence, core[:STRONGEST], Phase.GATHERING))
    if Departures(evidence).traces:
        account = _refined(account, Departures, gather, stop, tell)
        if account.exact:
            return account
    seen = _seen_in_the_traces(account.fit, account.evidence)
    evidence = gather(account.evidence, core, Phase.GATHERING)
    if len(wrong := evidence.misses(())) < FEW:
        evidence = gather(evidence, islice(neighbours(wrong), NEARBY), Phase.GATHERING)
    account = _refined(Account(evidence, seen), WrongAnswers, gather, stop, tell)
    return account if account.exact else Account(account.evidence, seen)
