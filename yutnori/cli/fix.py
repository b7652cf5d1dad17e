"""`yutnori fix`."""

from argparse import Namespace
from pathlib import Path

from reports import files
from texts.words import Words
from yutnori.checking import naming
from yutnori.checking.budget import FIX_SECONDS, WITH_A_COMMAND_SECONDS
from yutnori.cli import check, prompt
from yutnori.cli.outputs import inputs_on_disk, outputs_of
from yutnori.cli.progress import Shown
from yutnori.repairing.fix import Proposer, fix


def run(given: Namespace, say: Words) -> int:
    proposer = None if given.proposer is None else Proposer(given.proposer, say)
    options = check.options_of(given, WITH_A_COMMAND_SECONDS if proposer else FIX_SECONDS)
    wanted = prompt.wanted(given, [given.file], options)
    save = None if given.save is None else Path(given.save)
    others = [path for path in (save, wanted and wanted.path) if path]
    inputs = list(inputs_on_disk([given.file], options))
    if proposer:
        inputs += naming.argv_of(proposer.command)
    outputs = outputs_of(given, inputs, others)
    if save:
        files.ensure_replaceable(save)
    findings = fix(given.file, options, save, Shown(say), proposer)
    return check.deliver(prompt.write(wanted, findings, say), outputs, given, say)
