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
from yutnori.explaining.tracing.traces import NOISE
from yutnori.explaining.trials import apart, neighbours, pool_for, witnesses

EVENTS = 9_000_000  # Tracing stops after so many, because reading a log takes time.
STRONGEST = 16  # The first core inputs, which expose the commonest faults.
FEW = 8  # Wrong answers. Fewer fit too many mistakes, so more are looked for.
NEARBY = 120  # The inputs in which to look: all those near two or three wrong answers.
ROUNDS = 4  # Of search and test. A round that brings no new evidence is the last anyway.
RIVALS = 3  # The next best fits that a fit is tested against. Each costs runs of the solver.
FRESH = 6  # Inputs on which a fit is wrong, and as many others. Answers alone need five times that.
SEEN = 20  # Departures that a mistake must remove, to be named though the fit failed its test.


class Account(NamedTuple):
    evidence: Evidence
    fit: Fit = ()
    exact: bool = False
    equals: tuple[Fit, ...] = ()  # Rivals that give the same answer on every input.


def _is_contradicted(changes: list[Change]) -> bool:
    """Return whether the mistakes add too many departures, by predicting unseen plays."""
    return sum(change.added for change in changes) > NOISE * sum(
        change.removed for change in changes
    )


def _tested(fits: list[Fit], evidence: Evidence, gather: Gather) -> Account:
    """Test the best fit on new inputs, and return the resulting account.

    A fit is exact if it predicts every answer, including the new ones, and no trace contradicts it.
    It is tested where it differs from each rival, from itself without one mistake, and from the
    true rules.
    """
    fit, plays = fits[0], Departures(evidence)
    if _is_contradicted(plays.changes((), fit)):
        return Account(evidence, fit)
    # Whether the traces have departures, and this fit accounts for all of them.
    is_seen = bool(plays.traces) and plays.loss_of(fit) == 0 and plays.loss_of(()) > 0
    if not is_seen:
        evidence = gather(evidence, suite.load().core, Phase.GATHERING)
    pool = pool_for(evidence)

    rivals = fits[1 : 1 + RIVALS]
    if len(fit) > 1 and not is_seen:
        rivals += [without(fit, mistake) for mistake in fit]
    telling = {rival: apart(fit, rival, pool, 1 if is_seen else 4) for rival in rivals}
    count = FRESH if is_seen else 5 * FRESH
    wrong = [*witnesses(fit)[:1], *(apart(fit, (), pool, count) or ())]
    wrong = [dice for dice in dict.fromkeys(wrong) if dice not in evidence.answers]

    first = [dice for differing in telling.values() for dice in differing or ()]
    first += (wrong + pool)[:2]
    # Where the traces show just this fit, a slow program needs only the first few.
    evidence = gather(evidence, first, Phase.ESSENTIAL if is_seen else Phase.TESTING)
    rest = [*wrong[:FRESH], *pool[:FRESH], *wrong, *pool[:count]]
    evidence = gather(evidence, rest, Phase.TESTING)
    needed = set(first)
    if not is_seen:
        needed.update((wrong[:FRESH] + pool)[: 2 * FRESH])
    # Any rules that allow no play at all would predict a program that never scores.
    scores = any(score > 0 for score in evidence.scores.values())
    exact = scores and needed <= evidence.answers.keys() and not evidence.misses(fit)
    return Account(
        evidence, fit, exact, tuple(rival for rival in telling if telling[rival] is None)
    )


def _unrefuted(fits: list[Fit], evidence: Evidence) -> list[Fit]:
    """Return the fits that name a mistake, and give every answer so far."""
    return [fit for fit in fits if without(fit, STYLE) and not evidence.misses(fit)]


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
        styled = [(*rival, STYLE) for rival in found if STYLE not in rival]
        fits = _unrefuted([*found, *styled], evidence)
        while fits:
            tell(fits[0])
            tested = _tested(fits, evidence, gather)
            evidence = tested.evidence
            # It is exact, or else the budget or a trace has ended its test.
            if not evidence.misses(fits[0]):
                return tested
            fits = _unrefuted(fits, evidence)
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
        is_main = any(change.removed >= max(SEEN, change.before / 2) for change in changes)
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
    core = suite.load().core
    evidence = first_traces(evidence, gather)
    evidence = traced_until(
        lambda now: now.events > EVENTS, evidence, suite.revealing(), Phase.GATHERING, gather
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
