"""The task definitions in eval/, and the lm-eval task files that a release carries."""

import json
import shutil
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from estdata.release import kit
from estdata.release.kit.prompts import SHOT_SEPARATOR, Book, Style
from estdata.release.kit.scoring import CHOICE_KINDS, METRICS
from estdata.release.manifest import Manifest, Part
from estdata.shipped import shipped

FALLBACK_LANG = "en"
BASE_STOPS = ["\n"]


@cache
def definitions() -> dict[str, Any]:
    loaded: dict[str, Any] = yaml.safe_load((shipped("eval") / "tasks.yaml").read_text("utf-8"))
    return loaded


def forms_of(kind: str, mode: str) -> list[str]:
    """The default form first."""
    return list(definitions()["kinds"][kind]["forms"][mode])


def max_tokens_of(kind: str, mode: str) -> int:
    """0 where nothing is written: a base model's choice is read from likelihoods."""
    base_limit = definitions()["kinds"][kind].get("max_tokens", 0)
    return int(definitions()["chat_max_tokens"] if mode == "chat" else base_limit)


def prompt_books(langs: Iterable[str]) -> dict[str, Book]:
    files = {path.stem: path for path in (shipped("eval") / "prompts").glob("*.yaml")}
    return {lang: yaml.safe_load(files.get(lang, files[FALLBACK_LANG]).read_text("utf-8")) for lang in sorted(langs)}


def task_name(part: Part, style: Style) -> str:
    return f"estdata_{part.slug}_{style.mode}" + ("" if style.form == "open" else f"_{style.form}")


class _Function(str):
    """The name of a function in harness_entry.py."""


class _Dumper(yaml.SafeDumper):
    pass


_Dumper.add_representer(_Function, lambda dumper, name: dumper.represent_scalar("!function", f"harness_entry.{name}"))


def write_tasks(manifest: Manifest, folder: Path) -> None:
    (folder / "kit").mkdir(parents=True)
    for module in Path(kit.__file__).parent.glob("*.py"):
        shutil.copyfile(module, folder / "kit" / module.name)
    shutil.copyfile(shipped("eval") / "harness_entry.py", folder / "harness_entry.py")
    books = prompt_books({entry.lang for entry in manifest.sets.values()})
    (folder / "prompts.json").write_bytes(json.dumps(books, ensure_ascii=False, indent=2).encode())
    for part in manifest.parts:
        for mode in () if part.pictures else ("base", "chat"):
            for form in forms_of(manifest.sets[part.set].kind, mode):
                task = _task(manifest, part, Style(mode, form))
                text = yaml.dump(task, Dumper=_Dumper, allow_unicode=True, sort_keys=False, encoding="utf-8")
                (folder / f"{task['task']}.yaml").write_bytes(text)


def _task(manifest: Manifest, part: Part, style: Style) -> dict[str, Any]:
    kind, lang = manifest.sets[part.set].kind, manifest.sets[part.set].lang
    by_likelihood = style.mode == "base" and kind in CHOICE_KINDS
    tags = [f"estdata_{style.mode}"] if style.form == forms_of(kind, style.mode)[0] else []
    task: dict[str, Any] = {
        "task": task_name(part, style),
        "tag": tags + ([] if style.form == "open" else [f"estdata_{style.mode}_{style.form}"]),
        "custom_dataset": _Function("load"),
        "dataset_kwargs": {"files": part.files, "kind": kind, "lang": lang, "mode": style.mode, "form": style.form},
        "test_split": "test",
        "fewshot_split": "fewshot",
        "fewshot_config": {"sampler": _Function("FirstExamples")},
        "output_type": "multiple_choice" if by_likelihood else "generate_until",
        "doc_to_text": "text",
        "doc_to_target": "target",
        "target_delimiter": style.joiner,
        "fewshot_delimiter": SHOT_SEPARATOR,
        "metadata": {"version": manifest.version},
    }
    # A stated 0 could not be raised with --num_fewshot.
    if shots := definitions()["shots"][style.mode]:
        task["num_fewshot"] = shots
    if by_likelihood:
        task["doc_to_choice"] = "choices"
    else:
        stops = BASE_STOPS if style.mode == "base" else []
        limit = max_tokens_of(kind, style.mode)
        task["generation_kwargs"] = {"until": stops, "do_sample": False, "max_gen_toks": limit}
    if by_likelihood and kind != "multichoice":
        metrics = ["acc_norm", "acc"]
    else:
        metrics = [name for name in METRICS[kind] if by_likelihood or name != "mc2"]
        task["process_results"] = _Function("process_results")
    return task | {"metric_list": [{"metric": m, "aggregation": "mean", "higher_is_better": True} for m in metrics]}
