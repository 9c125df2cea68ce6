"""One model on one benchmark: the prompts, the answers, the stored run."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any

from estdata.errors import EstdataError, UsageError
from estdata.eval.benchmark import Benchmark, Task
from estdata.eval.engines import Engine, Prompt
from estdata.eval.results import Run, Scope, StoredRun, save_run
from estdata.eval.scores import add_metrics, score_line
from estdata.release.columns import own_fields
from estdata.release.kit.prompts import Book, Style, question, rotated, templates_for, with_examples
from estdata.release.kit.scoring import CHOICE_KINDS, options_of
from estdata.release.tasks import definitions, forms_of, max_tokens_of

LABELS = ("subject", "level", "category", "topics", "cluster")
HIDDEN = {"question": "[…]", "context": None}


@dataclass(frozen=True)
class Plan:
    """What to ask. What is left empty is the default for the kind and mode; `limit` counts items in each config."""

    tasks: Sequence[str] = ()
    forms: Sequence[str] = ()
    prompts: Sequence[int] = (1,)
    shots: Sequence[int] = ()
    rotate: bool = False
    max_tokens: int | None = None
    limit: int | None = None
    without_question: bool = False


@dataclass(frozen=True)
class Exam:
    """The prompts of a plan, each with the line that its reply will complete."""

    scope: Scope
    plan: Plan
    prompts: list[Prompt]
    lines: list[dict[str, Any]]


def prepare(benchmark: Benchmark, plan: Plan, engine: Engine, since: Benchmark | None = None) -> Exam:
    part: dict[str, Any] = {"since": since and since.name, "limit": plan.limit}
    scope = Scope(release=benchmark.name, digest=benchmark.digest, without_question=plan.without_question, **part)
    tasks = (benchmark.newer_than(since) if since else benchmark).only(plan.tasks)
    if plan.without_question:
        tasks = [task for task in tasks if task.kind in ("choice", "multichoice") and not task.pictures]
    if not tasks:
        raise EstdataError(f"there is nothing to ask in {scope}")
    if wrong := [form for form in plan.forms if form not in forms_of("choice", engine.mode)]:
        offered = " or ".join(forms_of("choice", engine.mode))
        raise UsageError(f"a {engine.mode} model cannot be asked in the form {wrong[0]}; use {offered}")
    if not engine.sees_pictures and any(task.pictures for task in tasks):
        raise UsageError("only a model behind an API can be shown pictures; serve this one, or leave out that task")
    asked = [pair for task in tasks for pair in _questions(task, benchmark.books[task.lang], plan, engine.mode)]
    return Exam(scope, plan, [prompt for prompt, _ in asked], [line for _, line in asked])


def _questions(task: Task, book: Book, plan: Plan, mode: str) -> Iterator[tuple[Prompt, dict[str, Any]]]:
    has_options = task.kind in CHOICE_KINDS
    forms = (plan.forms if has_options else ()) or forms_of(task.kind, mode)[:1]
    variants = len(templates_for(book, {"kind": task.kind}))
    prompts = dict.fromkeys((number - 1) % variants + 1 for number in plan.prompts)
    max_tokens = plan.max_tokens or max_tokens_of(task.kind, mode)
    fields = ["id", "kind", *own_fields(task.kind)]
    hidden = HIDDEN if plan.without_question else {}
    # With no question to go by, a liking for one letter would pass for knowledge.
    rotate = plan.rotate or plan.without_question
    for style in (Style(mode, form, prompt) for form in dict.fromkeys(forms) for prompt in prompts):
        for shots in dict.fromkeys(plan.shots or [definitions()["shots"][mode]]):
            examples = [question(book, row | hidden, style) for row in task.fewshot[:shots]]
            how = {"set": task.set, "config": task.name, "lang": task.lang, "pictures": task.pictures}
            how |= asdict(style) | {"shots": shots, "examples": len(examples)}
            for item in task.test[: plan.limit]:
                # Cloze shows no options, so their order cannot matter.
                turns = len(options_of(item)) if rotate and has_options and style.form != "cloze" else 1
                for rotation in range(turns):
                    row = rotated(item, rotation)
                    asked = question(book, {**row, **hidden}, style)
                    image = row["image"]["bytes"] if task.pictures else None
                    line = {name: row[name] for name in fields} | {name: row.get(name) for name in LABELS}
                    prompt = Prompt(with_examples(examples, asked, style), asked.choices, max_tokens, image)
                    yield prompt, line | how | {"rotation": rotation, "max_tokens": max_tokens}


def sit(
    exam: Exam,
    engine: Engine,
    results: Path,
    name: str | None = None,
    billions: float | None = None,
    extra_metrics: Sequence[str] = (),
    step: int | None = None,
) -> StoredRun:
    """Ask, score and store. `name` and `billions` are how the model appears in reports; a checkpoint has a `step`."""
    lines = []
    for line, answer in zip(exam.lines, engine.answer(exam.prompts), strict=True):
        line = line | {"reply": answer.text, "status": answer.status, "detail": answer.detail}
        line |= {"loglikelihoods": answer.loglikelihoods} if answer.loglikelihoods else {}
        lines.append(line | score_line(line))
    add_metrics(lines, extra_metrics)
    name = name or engine.name
    run = Run(
        model=name if step is None else f"{name}@step{step}",
        step=step,
        mode=engine.mode,
        billions=billions or engine.billions,
        proprietary=engine.proprietary,
        scope=exam.scope,
        asked=asdict(exam.plan),
        settings=engine.settings(),
        estdata=version("estdata"),
        finished=datetime.now(UTC).isoformat(timespec="microseconds"),
    )
    return save_run(results, run, lines)
