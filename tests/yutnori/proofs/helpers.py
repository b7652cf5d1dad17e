import json
from pathlib import Path

from tests.helpers import BATCH, needs, write

QUICK = "--examples", 0, "--state", "state", "--output", "r.json"


def prove(run, solver, prefix, *more):
    needs("gcc")
    done = run("prove", solver, "--batch", *(["--prefix", prefix] if prefix else []), *QUICK, *more)
    done.result = json.loads(Path("r.json").read_text())["solvers"][0]
    return done


def recorded(folder="state"):
    lines = [line for file in Path(folder).glob("*") for line in file.read_text().split("\n")[:-1]]
    return sorted((each["start"], each["stop"]) for each in map(json.loads, lines))


def covers_once(chunks, inputs):
    return [index for chunk in chunks for index in range(*chunk)] == list(inputs)


def with_needle(dice):
    """The example, made wrong on one input."""
    test = " && ".join(f"dice[{i}] == {die}" for i, die in enumerate(dice))
    return write("needle.c", BATCH.read_text().replace('\\n", best)', f'\\n", best + ({test}))'))


def slowly():
    needs("gcc")
    source = "#include <unistd.h>\n" + BATCH.read_text()
    return write("slow.c", source.replace("best = 0;", "best = 0; if (dice[9] == 1) usleep(700);"))
