"""`yutnori report`."""

from argparse import Namespace
from pathlib import Path

from reports import files, stored
from reports.outline import outline
from texts.words import Words
from yutnori.cli import console


def run(given: Namespace, say: Words) -> int:
    outputs = [Path(name) for name in given.output]
    files.ensure_writable(outputs, [given.run])
    findings = stored.load(Path(given.run))
    for path in outputs:
        files.write(findings, path, say)
    console.show(outline(findings, say, detailed=given.verbose))
    return console.AGREED
