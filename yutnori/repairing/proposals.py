"""Let a command propose patches: check each, and answer it with a counterexample."""

from dataclasses import replace
from functools import reduce

from reports import prompts
from reports.findings import Result
from texts.words import Message, Words, message
from yutnori.checking.budget import Budget
from yutnori.checking.naming import subject_of
from yutnori.repairing import asking, patches
from yutnori.repairing.restoring import restored
from yutnori.repairing.trials import Trials
from yutnori.running.protection import Protection, protection

ROUNDS = 4  # Each may take a local model minutes.


def _can_be_quoted(trials: Trials) -> bool:
    """Return whether a compiler's errors are sure to hold nothing of the user's other files."""
    return not trials.solver.unconfined and protection() == Protection.FULL


def proposed_patch(
    command: str, result: Result, trials: Trials, as_saved: bytes, budget: Budget, say: Words
) -> bytes | Message:
    """Return a patched text, or why there is none. Raise Problem if the command gives no reply.

    `as_saved` is the user's file, whose encoding and line endings a proposal is given.
    """
    subject, rejected = subject_of(trials.solver), None
    verdicts: list[Message] = []
    for round in range(1, ROUNDS + 1):
        if budget.spent():
            return message("proposals-out-of-time", count=round - 1)
        with trials.progress.bar(message("stage-asking", name=trials.solver.name, round=round)):
            reply = asking.ask(command, prompts.prompt(subject, result, say, rejected), budget)
        proposal = patches.fitted_to(as_saved, asking.proposal_in(reply))
        plain = restored(subject.source, proposal, trials.solver.language.name).encode()
        for text in dict.fromkeys([plain, proposal.encode()]):
            if patched := trials.patch_from(text):
                return patched
        # A proposal that changes nothing fails as the original does.
        failure = trials.rejected.get(proposal.encode(), result)
        if not _can_be_quoted(trials):
            failure = replace(failure, output="")
        rejected = proposal, failure
        verdicts.append(message(f"verdict-{failure.verdict}"))
        trials.progress.tell(message("proposal-rejected", round=round, verdict=verdicts[-1]))
    listed = reduce(lambda first, second: message("list", a=first, b=second), verdicts)
    return message("proposals-failed", count=ROUNDS, verdicts=listed)
