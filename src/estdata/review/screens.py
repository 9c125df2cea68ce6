"""What an annotator sees in Label Studio, made from the files in annotation/, and what comes back from it."""

import base64
import io
import tomllib
from functools import cache
from typing import Any

import jinja2
from markdown_it import MarkdownIt
from PIL import Image

from estdata.errors import UsageError
from estdata.labelstudio.connection import Annotation
from estdata.review.forms import FAULT, FIELDS, LABELS, LETTERED, Form, letter, tidy, to_form
from estdata.review.tasks import Task
from estdata.shipped import shipped

SPARE_LETTERS = 2
FEWEST_LETTERS = 6
MAX_CROP_SIZE = (1600, 8000)
NO_CROP = "data:image/gif;base64,R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7"


def languages() -> list[str]:
    return sorted(path.parent.name for path in shipped("annotation").glob("*/words.toml"))


@cache
def words(lang: str) -> dict[str, Any]:
    if lang not in languages():
        raise UsageError(f"annotators' screens exist in {' and '.join(languages())}, not in {lang!r}; use one of them")
    return tomllib.loads((shipped("annotation") / lang / "words.toml").read_text("utf-8"))


def labelling_config(kind: str, lang: str, with_crops: bool) -> str:
    loader = jinja2.FileSystemLoader(shipped("annotation") / "configs")
    templates = jinja2.Environment(
        loader=loader, autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    templates.globals.update(words=words(lang), with_crops=with_crops)
    return templates.get_template(f"{kind}.xml").render()


def guideline(kind: str, lang: str) -> str:
    """The kind's own page and the part that all kinds share, as HTML."""
    pages = (shipped("annotation") / lang / f"{name}.md" for name in (kind, "common"))
    return str(MarkdownIt().render("\n".join(page.read_text("utf-8") for page in pages)))


def task_data(task: Task, lang: str, labels_in_use: str = "") -> dict[str, Any]:
    """Items' text goes only into text boxes and plain text: Label Studio would expand `$x` in a choice's caption."""
    said, form, content = words(lang), task.form(), task.content
    data: dict[str, Any] = {"place": tidy(task.place), "doubts": _doubts(task, said, labels_in_use), **form}
    if content.kind in LETTERED:
        listed, pick = LETTERED[content.kind]
        size = len(getattr(content, listed))
        letters = range(size if pick == "label" else max(size + SPARE_LETTERS, FEWEST_LETTERS))
        data[pick] = _choices({letter(index): letter(index) for index in letters}, form[pick].split(", "))
    if "needs_picture" in form:
        data["needs_picture"] = _choices(said["needs_picture"], [form["needs_picture"]])
    if content.kind == "choice":
        pieces = {side: to_form(item.content) for side, item in task.neighbours.items()}
        texts = (f"{said['neighbours'][side]}\n{f['question']}\n{f['options']}" for side, f in pieces.items())
        data["neighbours"] = "\n\n".join(texts) or said["neighbours"]["none"]
    return data | {"crop": _data_uri(task.crop()), "task": task.key}


def submitted_form(annotation: Annotation, kind: str) -> Form | None:
    """None for an annotation with no verdict, which is unfinished."""
    values = {name: list(dict.fromkeys(map(tidy, entries))) for name, entries in annotation.values.items()}
    if not values.get("verdict"):
        return None
    names = (*FIELDS[kind], *LABELS, "verdict", "note", "more", "merge")
    form = {name: ", ".join(values.get(name, [])) for name in names}
    if twice := [name for name in names if name != "correct" and len(values.get(name, [])) > 1]:
        form[FAULT] = f"it has two versions of {twice[0]}"
    if values.get("task", [annotation.key]) != [annotation.key]:
        # Label Studio does this when Submit is pressed while another task is loading.
        form = {"verdict": form["verdict"], FAULT: "Label Studio saved another task's text under it"}
    return form


def _choices(captions: dict[str, str], selected: list[str]) -> list[dict[str, Any]]:
    return [
        {"value": caption}
        | ({"alias": name} if name != caption else {})
        | ({"selected": True} if name in selected else {})
        for name, caption in captions.items()
    ]


def _doubts(task: Task, said: dict[str, Any], labels_in_use: str) -> str:
    lines = []
    for flag in task.flags:
        advice = said["flags"].get(flag.code)
        lines.append(f"⚠ {advice} ({flag.reason})" if advice else f"⚠ {flag.reason}")
    if made := task.content.machine_made:
        names = ", ".join(said["names"].get(name, name) for name in made)
        lines.append(f"⚙ {said['machine_made']} {names}.")
        if labels_in_use and set(made) & set(LABELS):
            lines.append(f"{said['labels_in_use']} {labels_in_use}")
    return tidy("\n".join(lines)) or said["no_doubts"]


def _data_uri(png: bytes | None) -> str:
    """The crop travels inside its task, so that it shows wherever the server runs, with no storage to set up."""
    if png is None:
        return NO_CROP
    with Image.open(io.BytesIO(png)) as image:
        image.thumbnail(MAX_CROP_SIZE)
        packed = io.BytesIO()
        image.save(packed, "WEBP", quality=80, method=2)
    return "data:image/webp;base64," + base64.b64encode(packed.getvalue()).decode()
