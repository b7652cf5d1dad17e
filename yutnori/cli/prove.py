"""`yutnori prove`."""

from argparse import Namespace
from pathlib import Path

from texts.words import Words
from yutnori.cases.text import read_prefix
from yutnori.checking.budget import PROOF_SECONDS
from yutnori.cli import check
from yutnori.cli.outputs import inputs_on_disk, outputs_of
from yutnori.cli.progress import Shown
from yutnori.proofs.sweep import prove


def run(given: Namespace, say: Words) -> int:
    named, options = check.solvers_of(given), check.options_of(given, PROOF_SECONDS)
    # A proof adds files of its own to the state folder, which may hold anything else.
    records = [Path(given.state, "*.jsonl")] if given.state else []
    outputs = outputs_of(given, inputs_on_disk(named, options), records)
    prefix = () if given.prefix is None else read_prefix(given.prefix)
    findings = prove(named, options, prefix, given.state, given.scheduler, outputs, Shown(say))
    return check.deliver(findings, outputs, given, say)
