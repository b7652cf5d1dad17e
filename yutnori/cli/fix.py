"""`yutnori fix`."""

from argparse import Namespace
from pathlib import Path

from reports import files
from reports.words import Problem, Words
from yutnori.checking.budget import FIX_SECONDS
from yutnori.cli import check
from yutnori.cli.progress import Shown
from yutnori.repairing.fix import fix


def run(given: Namespace, say: Words) -> int:
    options = check.options_of(given, FIX_SECONDS)
    inputs = check.inputs_on_disk([given.file], options)
    outputs, save = check.outputs_of(given, inputs), None
    if given.save is not None:
        files.ensure_apart([save := Path(given.save)], inputs)
        files.ensure_replaceable(save)
        if save.resolve() in map(Path.resolve, outputs):
            raise Problem("usage-conflict", what=f"--save {save}", other=f"--output {save}")
    return check.deliver(fix(given.file, options, save, Shown(say)), outputs, given, say)
