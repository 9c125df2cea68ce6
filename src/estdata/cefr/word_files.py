"""A Word file's text, with the numbers and letters that Word's automatic lists show but do not store."""

import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from estdata.errors import InputError

MAX_UNPACKED_BYTES = 200_000_000


def docx_lines(path: Path) -> list[str]:
    import docx

    try:
        with zipfile.ZipFile(path) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise InputError(path, f"unpacks to over {MAX_UNPACKED_BYTES // 10**6} MB", "split it")
        document = docx.Document(str(path))
        return [line for text in _texts(document, _Lists(document)) for line in text.split("\n")]
    except InputError:
        raise
    except Exception as error:  # python-docx lets the zip's and the XML parser's errors through
        raise InputError(path, "is not a readable DOCX file", "save it again as DOCX, with no password") from error


def _texts(container: Any, lists: "_Lists") -> Iterator[str]:
    for block in container.iter_inner_content():
        if not hasattr(block, "rows"):
            yield lists.label(block) + _paragraph_text(block)
            continue
        for row in block.rows:
            # A merged cell is listed once for each column that it spans.
            cells = {cell._tc: cell for cell in row.cells}.values()
            yield "\t".join("\n".join(_texts(cell, lists)) for cell in cells)


def _paragraph_text(paragraph: Any) -> str:
    """An underlined run of spaces or tabs is a gap."""
    for run in paragraph.runs:
        if run.underline and re.fullmatch(r"\s{3,}|\s*\t\s*", run.text):
            run.text = " ___ "
    return str(paragraph.text)


class _Lists:
    def __init__(self, document: Any) -> None:
        self._document, self._counts = document, dict[tuple[str, int], int]()

    def label(self, paragraph: Any) -> str:
        style = paragraph.style.element if paragraph.style is not None else paragraph._p
        marks = paragraph._p.xpath("./w:pPr/w:numPr") or style.xpath("./w:pPr/w:numPr")
        if not marks or marks[0].numId is None or not marks[0].numId.val or not paragraph.text.strip():
            return ""
        list_id, depth = str(marks[0].numId.val), marks[0].ilvl.val if marks[0].ilvl is not None else 0
        numbering = self._document.part.numbering_part.element
        own = f'./w:num[@w:numId="{list_id}"]'
        level = f'./w:abstractNum[@w:abstractNumId=../{own[2:]}/w:abstractNumId/@w:val]/w:lvl[@w:ilvl="{depth}"]'
        form = "".join(numbering.xpath(f"{level}/w:numFmt/@w:val"))
        starts = numbering.xpath(f'{own}/w:lvlOverride[@w:ilvl="{depth}"]/w:startOverride/@w:val')
        first = int((starts or numbering.xpath(f"{level}/w:start/@w:val") or [1])[0])
        count = self._counts.get((list_id, depth), first - 1) + 1
        self._counts = {key: n for key, n in self._counts.items() if key[0] != list_id or key[1] < depth}
        self._counts[list_id, depth] = count
        if form in ("lowerLetter", "upperLetter"):
            return f"{chr(ord('a') + (count - 1) % 26)}) "
        return f"{count}. " if form == "decimal" else ""
