"""Sections that the validation commands leave for the next report: a folder each, with its plots as PNG files."""

from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from estdata.errors import InputError
from estdata.eval.remarks import Remarks
from estdata.eval.report.layout import Figure, Section
from estdata.eval.results import Scope
from estdata.files import read_text, readable, write_atomically

SECTION = "section.json"


class SavedSection(BaseModel):
    """`scope` is set when the section is about runs of our own. `figures` has the description of each PNG file."""

    format: Literal[1] = 1
    scope: Scope | None
    section: Section
    figures: dict[str, str]


def save_section(folder: Path, section: Section, source: str, remarks: Remarks, scope: Scope | None = None) -> None:
    figures = {f"figure-{number}.png": figure for number, figure in enumerate(section.figures, 1)}
    for old in folder.glob("figure-*.png"):
        old.unlink()
    for name, figure in figures.items():
        write_atomically(folder / name, figure.png)
    warnings = [*section.warnings, *remarks.notes]
    warnings += [f"{len(remarks.errors)} parts of the input could not be read"] if remarks.errors else []
    note = f"{section.note} From {source}, on {datetime.now(UTC):%Y-%m-%d}."
    saved = SavedSection(
        scope=scope,
        section=replace(section, note=note, figures=[], warnings=warnings),
        figures={name: figure.description for name, figure in figures.items()},
    )
    write_atomically(folder / SECTION, saved.model_dump_json().encode())


def saved_sections(analyses: Path, scope: Scope | None, remarks: Remarks) -> list[Section]:
    """All but those about other items than `scope`."""
    sections = []
    for path in sorted(analyses.glob(f"*/{SECTION}")):
        try:
            saved = SavedSection.model_validate_json(read_text(path))
            figures = [Figure(text, _png(path.parent / Path(name).name)) for name, text in saved.figures.items()]
        except (ValidationError, InputError):
            remarks.errors.append(InputError(path, "cannot be read", "repeat that analysis, or delete its folder"))
            continue
        if scope and saved.scope and saved.scope != scope:
            remarks.note(f"Left out {saved.section.title!r}, which is about {saved.scope}; repeat that analysis")
        else:
            sections.append(replace(saved.section, figures=figures))
    return sections


def _png(path: Path) -> bytes:
    with readable(path):
        return path.read_bytes()
