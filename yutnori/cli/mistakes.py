"""`yutnori mistakes`."""

from argparse import Namespace

from oracle.suite import load
from reports import listings
from texts.words import Words
from yutnori.cli import console


def run(given: Namespace, say: Words) -> int:
    console.show(listings.mistakes(load(), say))
    return console.AGREED
