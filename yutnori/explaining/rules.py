"""Which wrong rules give a solver's answers: fit them, and then try to show the fit false."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from oracle import suite
from oracle.board import NUMBERED
from oracle.compiled import answers
from oracle.dice import SAMPLES, Dice, simplicity
from oracle.mistakes import STYLE, Mistake, listed, rules_for
from oracle.replay import replay
from oracle.rules import RULES, total
from oracle.search import best_play
from oracle.table import right_answers
from reports import names
from reports.findings import Diagnosis, Explanation, Match, Part, Scene
from reports.words import Message, message
from yutnori.checking.budget import Budget, Phase
from yutnori.checking.log import Ask, Runs
from yutnori.explaining import known
from yutnori.explaining.answers import Answers, misses
from yutnori.explaining.confirming import Trials, neighbours
from yutnori.explaining.fitting import RIVALS, Fit, search, without

FEW = 8  # So few wrong answers leave many fits.
NEARBY = 120  # With few wrong answers, look for more among so many inputs near them.
ROUNDS = 8
STRONGEST = 16  # The first inputs of the core, which expose the faults that are seen most.
RIVALS_OF_A_TRACED = 4
CONFIRMED = 12  # Fresh inputs that a fit must pass at least, where the budget cuts the rest.
# A partial fit is shown if it explains this share of the wrong answers, and a part of it if it
# explains so many, and spoils at most one right prediction for so many. docs/figures.md has the
# measurement.
PARTIAL, SUPPORT, PURITY = 0.6, 5, 5


class Found(NamedTuple):
    explanation: Explanation | None = None
    diagnosis: Diagnosis | None = None


def _gather(runs: Runs, ask: Ask, cases: Sequence[Dice]) -> None:
    """The answers to fit. Where few are wrong, more are sought near them."""
    data = suite.load()
    ask([*SAMPLES, *cases, *data.core], Phase.GATHERING)
    if 0 < len(runs.wrong) < FEW:
        ask(islice(neighbours([run.dice for run in runs.wrong]), NEARBY), Phase.GATHERING)
        ask(data.wide, Phase.GATHERING, until=lambda: runs.stopped or len(runs.wrong) >= FEW)


def _nearest(runs: Runs, last: Fit, budget: Budget) -> list[Fit]:
    """The nearest fit, and then its rivals. A known mistake needs no search."""
    given = runs.answers
    stored = [each.mistakes[:1] for each in known.fitting(given)[:RIVALS]]
    if fits := [fit for fit in stored if not misses(fit, given)]:
        return fits
    evidence = Answers(given, runs.expected, first=misses(last, given)[:CONFIRMED] if last else ())
    fits = search(evidence, budget.for_fitting().spent)
    return [fit for fit in fits if not misses(fit, given)] or fits


def _tested(
    fits: Sequence[Fit], runs: Runs, ask: Ask, seed: int, *, traced: bool = False
) -> Found | None:
    """An exact explanation, if enough fresh inputs were run and none contradicts the first fit.

    One that accounts for every play in the traces needs far fewer of them.
    """
    fit, *rivals = fits[:RIVALS_OF_A_TRACED] if traced else fits
    trials = Trials(fit, runs, [run.dice for run in runs.wrong], seed)
    apart = {rival: trials.against(rival) for rival in rivals}
    each_part = [trials.against(without(fit, part)) for part in fit if len(fit) > 1 and not traced]
    tests = [dice for inputs in (*apart.values(), *each_part) for dice in inputs or ()]
    fresh = [dice for dice in (*tests, *trials.against_the_rules()) if dice not in runs]
    needed = fresh[: len(tests) + CONFIRMED]
    if traced:
        fresh, needed = needed, needed[:2]
        ask(needed, Phase.ESSENTIAL)
    ask(fresh)
    answered = runs.answers.keys() & needed
    if misses(fit, runs.answers) or not runs.keys() >= {*needed} or len(answered) < len(needed) / 2:
        return None
    count = None if trials.table is None else int((trials.table != right_answers()).sum())
    return _exact(runs, fit, [rival for rival in apart if apart[rival] is None], count)


def faulty_searches(runs: Runs, ask: Ask) -> list[Fit]:
    """The single ones that give the first answers. No wrong rules would fit their traces."""
    ask(suite.load().core[:STRONGEST], Phase.GATHERING)
    first = {run.dice: run.answer or 0 for run in runs.wrong[:2]}
    faults = [(each,) for each in listed("usual") if each.family == "searches"]
    return [fit for fit in faults if not misses(fit, first) and not misses(fit, runs.answers)]


def confirmed(fits: list[Fit], runs: Runs, ask: Ask, seed: int) -> Found | None:
    """The answers have the last word on the fits that are proposed."""
    ask(suite.load().core[:STRONGEST], Phase.GATHERING)
    while fits := [fit for fit in fits if fit and not misses(fit, runs.answers)]:
        found = _tested(fits, runs, ask, seed, traced=True)
        if not misses(fits[0], runs.answers):
            return found
    return None


def from_answers(runs: Runs, ask: Ask, cases: Sequence[Dice], seed: int, budget: Budget) -> Found:
    """Fit, test the fit, and fit again for as long as new answers contradict it."""
    # A slow solver's time is better spent on confirming the one known mistake that is left.
    if len(known.fitting(runs.answers)) != 1 or len(runs) > len(suite.load().core):
        _gather(runs, ask, cases)
    fits: list[Fit] = [()]
    for _ in range(ROUNDS):
        fits = _nearest(runs, fits[0], budget)
        if misses(fits[0], runs.answers):
            break
        ask([*cases, *suite.load().core], Phase.GATHERING)
        found = _tested(fits, runs, ask, seed)
        if not misses(fits[0], runs.answers):
            return found or Found(_partial(runs, fits[0]))
        _gather(runs, ask, cases)
    return Found(_partial(runs, fits[0]))


def _exact(runs: Runs, fit: Fit, equals: Sequence[Fit], wrong_inputs: int | None) -> Found:
    given, wrong = runs.answers, len(runs.wrong)
    behaviour = next((each for each in suite.load().behaviours if fit == each.mistakes[:1]), None)
    # Another name for the same change is no news.
    others = [each[-1] for each in equals if _gist(each[-1]) != _gist(fit[-1])][:2]
    same_as = {fit[-1]: behaviour.mistakes[1:] if behaviour else others}
    parts = tuple(_part(made, runs, same_as.get(made, ())) for made in fit if made != STYLE)
    told = Explanation(True, wrong, wrong, parts, len(given) - wrong, wrong_inputs)
    if not (behaviour and (scene := parts[0].scene)) or any(
        (run.answer or 0) < 0 or run.failure for run in runs.failing
    ):
        return Found(told)
    matches = tuple(Match(each.id) for each in behaviour.mistakes)
    counts = behaviour.wrong_inputs, wrong, told.right_answers
    return Found(told, Diagnosis(matches, *counts, scene.mistaken, scene.marked, scene.objection))


def _gist(made: Mistake) -> object:
    return made.kind, made.squares


def _partial(runs: Runs, fit: Fit) -> Explanation | None:
    """The fit less its doubtful parts, if what is left explains enough."""
    given, wrong = runs.answers, {run.dice for run in runs.wrong}
    while fit:
        missed = set(misses(fit, given))
        support = {}
        for made in fit:
            fewer = set(misses(without(fit, made), given))
            support[made] = len(fewer - missed) - PURITY * len(missed - fewer)
        weakest = min(fit, key=support.__getitem__)
        if support[weakest] >= SUPPORT:
            break
        fit = without(fit, weakest)
    # One answer over and over, such as 0, has too many causes.
    varied = len({given[dice] for dice in wrong - missed}) > 1 if fit else False
    if not (varied and set(fit) - {STYLE}) or len(wrong - missed) < PARTIAL * len(wrong):
        return None
    return inexact(fit, runs)


def inexact(fit: Fit, runs: Runs) -> Explanation:
    given, wrong = runs.answers, {run.dice for run in runs.wrong}
    parts = tuple(_part(made, runs, ()) for made in fit if made != STYLE)
    explained = len(wrong.difference(misses(fit, given)))
    return Explanation(False, explained, len(wrong), parts, len(given) - len(wrong))


def _part(made: Mistake, runs: Runs, same_as: Sequence[Mistake]) -> Part:
    return Part(
        made.id, made.kind, made.squares, tuple(each.id for each in same_as), _scene(made, runs)
    )


def _scene(made: Mistake, runs: Runs) -> Scene | None:
    """On the simplest failing input that this mistake changes, and if possible explains alone."""
    rules = rules_for(made)
    if rules.search:
        return None  # No one move is at fault.
    given = {run.dice: run.answer for run in runs.wrong}
    alone = dict(zip(given, answers(list(given), rules).tolist(), strict=True))
    changed = [dice for dice in given if alone[dice] != runs.expected(dice)]
    if not changed:
        return None
    dice = min(changed, key=lambda each: (alone[each] != given[each], simplicity(each)))
    right, mistaken = best_play(dice), best_play(dice, rules)
    if total(mistaken) > total(right):
        return Scene(dice, right, mistaken, "mistaken", replay(mistaken, RULES))
    return Scene(dice, right, mistaken, "right", replay(right, rules))


def what_is_known(given: Mapping[Dice, int], wrong: Sequence[Dice]) -> list[Message]:
    """A square on which every failing input's play lands, where chance would hardly do that."""
    right = [dice for dice in given if dice not in wrong][:60]
    if not right:
        return []
    visits = [
        Counter(square for dice in inputs for square in {move.to for move in best_play(dice)})
        for inputs in (wrong[:200], right)
    ]
    always = [square for square in NUMBERED if visits[0][square] == len(wrong)]
    square = min(always, key=visits[1].__getitem__, default=None)
    if not square or ((visits[1][square] + 1) / (len(right) + 1)) ** len(wrong) > 1e-5:
        return []
    share = round(100 * visits[1][square] / len(right))
    return [message("always-visits", count=len(wrong), square=names.square(square), share=share)]
