"""Ask the user's command for a proposal: a prompt on standard input, and a reply on its output."""

import math
import os
import shutil
from contextlib import closing

from markdown_it import MarkdownIt

from texts.problems import Problem, os_errors_as
from texts.words import message
from yutnori.checking.budget import Budget
from yutnori.checking.naming import argv_of
from yutnori.languages.language import Limits
from yutnori.running import compiling, process
from yutnori.running.process import OUTPUT_LIMIT, Cancelled
from yutnori.running.workspace import Workspace

_NO_LIMITS = Limits(math.inf, 1 << 30)  # A local model may need all the machine's memory.


def proposal_in(reply: str) -> str:
    """Return the longest fenced block of a reply, or the whole reply if it has none."""
    blocks = [token.content for token in MarkdownIt().parse(reply) if token.type == "fence"]
    return max(blocks, key=len, default=reply)


def ask(command: str, prompt: str, budget: Budget) -> str:
    """Return the command's reply. It runs with the user's rights, in an empty folder.

    Raise Problem if it gives none, and Cancelled after Ctrl-C.
    """
    program, *arguments = argv_of(command)
    name = os.path.basename(program)  # The arguments may hold a key, and reports get passed on.
    if not (found := shutil.which(program)):
        raise Problem("command-missing", command=program)
    with os_errors_as("proposer-cannot-start", command=name), closing(Workspace()) as workspace:
        argv, folder = [os.path.abspath(found), *arguments], workspace.new_folder()
        try:
            output = process.run(
                argv, folder, os.environ, prompt.encode(), _NO_LIMITS, budget.spent
            )
        except Cancelled:
            if budget.interrupted():
                raise
            raise Problem("proposer-too-slow", command=name) from None
    said = compiling.one_line(output.stderr.decode(errors="replace")[-300:])
    detail = said or message("proposer-no-detail")
    if output.breach:
        raise Problem("proposer-endless", command=name, limit=OUTPUT_LIMIT >> 20)
    if output.status:
        raise Problem("proposer-failed", command=name, status=str(output.status), detail=detail)
    if not (reply := output.stdout.decode("utf-8-sig", "replace")).strip():
        raise Problem("proposer-silent", command=name, detail=detail)
    return reply
