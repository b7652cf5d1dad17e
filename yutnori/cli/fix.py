"""`yutnori fix`."""

from argparse import Namespace
from pathlib import Path

from reports import files
from reports.words import Words
from yutnori.checking.budget import FIX_SECONDS
from yutnori.cli import check
from yutnori.cli.progress import Shown
from yutnori.repairing.fix import fix


def run(given: Namespace, say: Words) -> int:
    options = check.options_of(given, FIX_SECONDS)
    inputs = check.inputs_on_disk([given.file], options)
    save = None if given.save is None else Path(given.save)
    outputs = check.outputs_of(given, inputs, [save] if save else [])
    if save:
        files.ensure_replaceable(save)
    return check.deliver(fix(given.file, options, save, Shown(say)), outputs, given, say)
