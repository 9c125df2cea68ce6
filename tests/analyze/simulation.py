"""Simulated models that sit a real release, some of whose gold answers are wrong."""

import re
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from estdata.eval.benchmark import open_benchmark
from estdata.eval.engines import Answer
from estdata.eval.run import Plan, prepare, sit
from estdata.items import Choice
from estdata.release.snapshot import make_release
from tests.release.samples import add


class Scripted:
    """An engine that replies with `script(prompt)`."""

    mode, sees_pictures, proprietary = "chat", False, False

    def __init__(self, name, script, billions=None):
        self.name, self.script, self.billions = name, script, billions

    def answer(self, prompts):
        replies = (self.script(prompt.text) for prompt in prompts)
        return [reply if isinstance(reply, Answer) else Answer("ok", reply) for reply in replies]

    def settings(self):
        return {}


def evaluate(workspace, name, script, billions=None, step=None, **plan):
    engine = Scripted(name, script, billions)
    exam = prepare(open_benchmark("1.0", workspace.releases), Plan(**plan), engine)
    return sit(exam, engine, workspace.folder / "results", step=step)


def letter_of(prompt, option):
    return "Vastus: " + re.findall(rf"^([A-Z])\) {re.escape(option)}$", prompt, re.M)[-1]


@dataclass(frozen=True)
class World:
    """A two-parameter logistic model. The lower `evenness` is, the more one distractor draws the wrong answers."""

    items: int = 400
    models: int = 20
    ability: float = 0.5
    difficulty_spread: float = 1.0
    evenness: float = 1.0
    corrupted: float = 0.05


def simulate(workspace, world, seed, set_name="trivia", **plan):
    """Release a set, run the models on it, and return the questions whose gold answer is wrong."""
    random = np.random.default_rng(seed)
    truth = random.integers(4, size=world.items)
    wrong = random.choice(world.items, round(world.corrupted * world.items), replace=False)
    gold = truth.copy()
    gold[wrong] = (truth[wrong] + random.integers(1, 4, len(wrong))) % 4
    questions = [
        Choice(question=f"Mis on kood {n}?", options=[f"{n}-{word}" for word in ("a", "e", "i", "o")], answer=answer)
        for n, answer in enumerate(gold.tolist())
    ]
    add(workspace, set_name, questions)
    make_release(workspace, "1.0", unreviewed=True)
    difficulty, slope = random.normal(0, world.difficulty_spread, world.items), random.lognormal(0, 0.3, world.items)
    lure = random.dirichlet([world.evenness] * 3, world.items)
    for number, ability in enumerate(np.sort(random.normal(world.ability, 1, world.models))):

        def script(prompt, ability=ability):
            n = int(re.findall(r"kood (\d+)", prompt)[-1])
            is_right = random.random() < 0.25 + 0.75 * expit(slope[n] * (ability - difficulty[n]))
            chosen = truth[n] if is_right else (truth[n] + 1 + random.choice(3, p=lure[n])) % 4
            return letter_of(prompt, questions[n].options[chosen])

        evaluate(workspace, f"model-{number:02}", script, billions=1.4**number, **plan)
    return {questions[n].question for n in wrong}


def share_in_top_tenth(items, corrupted):
    """Of the corrupted items that were asked, given the items' questions with the most suspect first."""
    asked = corrupted & set(items)
    return len(asked & set(items[: len(items) // 10])) / len(asked)
