"""Which files are papers, and which key goes with each."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from estdata.files import DOCUMENT_SUFFIXES, files_under
from estdata.languages import Cue, any_of, language

KEY_SUFFIXES = (*DOCUMENT_SUFFIXES, ".csv", ".tsv", ".xlsx", ".txt")


@dataclass(frozen=True)
class Pair:
    """`name` is the paper's path below the folder that was given.

    `shared`: the key serves other papers too. `given`: the curator named it.
    """

    paper: Path
    name: str
    key: Path | None = None
    shared: bool = False
    given: bool = False


def key_name(paper: Path, key: Path) -> str:
    """What regions call the key's file."""
    return key.name if key.name != paper.name else f"{key.parent.name}/{key.name}"


def pair_files(paths: Sequence[Path], lang: str, key: Path | None = None) -> tuple[list[Pair], list[Path]]:
    """The papers with their keys, and the files that look like keys but fit no paper."""
    names: dict[Path, str] = {}
    siblings: list[Path] = []
    for path in paths:
        if path.is_dir():
            names |= {file: file.relative_to(path).as_posix() for file in files_under(path, KEY_SUFFIXES)}
        else:
            names[path] = path.name
    for folder in dict.fromkeys(path.parent for path in paths if path.is_file() and not key):
        siblings += sorted(
            file for file in folder.iterdir() if file.suffix.lower() in KEY_SUFFIXES and file not in names
        )
    everything = names | {file: file.name for file in siblings}
    words = {file: _words(name, lang) for file, name in everything.items()}
    tables = {file for file in everything if file.suffix.lower() in KEY_SUFFIXES[len(DOCUMENT_SUFFIXES) :]}
    named_keys = {file for file, name in everything.items() if _pattern(lang, "key", "answer").search(_plain(name))}
    if len(names) == 1 and not paths[0].is_dir():
        tables, named_keys = tables - set(names), named_keys - set(names)
    papers = [
        file for file in everything if file not in tables | named_keys and not (key and file.resolve() == key.resolve())
    ]
    if key:
        return [Pair(paper, names[paper], key, len(papers) > 1, given=True) for paper in papers], []
    keys = [file for file in everything if file in tables | named_keys]
    chosen = {paper: _key_for(paper, papers, keys, named_keys, words) for paper in papers}
    uses = Counter(chosen.values())
    # A PDF that is called a key but answers no paper may be a paper with its answers in it.
    pairs = [
        Pair(file, name, found := chosen.get(file), bool(found) and uses[found] > 1)
        for file, name in names.items()
        if file in chosen or (file not in tables and not uses[file])
    ]
    return pairs, [file for file in names if file in tables & named_keys and not uses[file]]


def _key_for(
    paper: Path, papers: list[Path], keys: list[Path], named_keys: set[Path], words: dict[Path, frozenset[str]]
) -> Path | None:
    beside = [key for key in keys if key.parent == paper.parent]
    alone = sum(other.parent == paper.parent for other in papers) == 1

    def could_be_its(key: Path) -> bool:
        own, other = words[paper], words[key]
        clash = all(any(word.isdecimal() for word in only) for only in (own - other, other - own))
        return not clash and (own <= other or 2 * len(own & other) >= len(other))

    def is_its_namesake(key: Path) -> bool:
        """In sister folders, as in papers/bio.pdf and keys/bio.pdf."""
        return (
            key.stem == paper.stem
            and key.parent.parent == paper.parent.parent
            and sum(other.stem == paper.stem for other in papers) == 1
        )

    tests = (
        [key for key in beside if words[key] == words[paper] and (key in named_keys or key.stem == paper.stem)],
        [key for key in keys if words[key] == words[paper] and words[key] and key in named_keys],
        [key for key in keys if key in named_keys and is_its_namesake(key)],
        [key for key in beside if key in named_keys and alone and could_be_its(key)],
        # One key for the versions of a paper: 2019_A.pdf, 2019_B.pdf and 2019_vastused.pdf.
        [
            key
            for key in beside
            if key in named_keys
            and words[key] < words[paper]
            and all(len(word) <= 2 for word in words[paper] - words[key])
        ],
    )
    found = next((fitting for fitting in tests if fitting), [])
    tables = [key for key in found if key.suffix.lower() not in DOCUMENT_SUFFIXES]
    # A table beside the printed key is the curator's own transcript of it.
    return (
        found[0]
        if len(found) == 1
        else tables[0]
        if len(tables) == 1 and len({words[key] for key in found}) == 1
        else None
    )


def _plain(name: str) -> str:
    """Without the extension, accents and separators, which file names treat loosely."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]+", " ", unicodedata.normalize("NFC", name.rpartition(".")[0] or name))
    return "".join(char for char in unicodedata.normalize("NFD", spaced) if not unicodedata.combining(char)).casefold()


@cache
def _pattern(lang: str, *cues: Cue) -> re.Pattern[str]:
    words = (word for cue in cues for word in language(lang).words.get(cue, ()))
    return re.compile(any_of("*".join(map(_plain, word.split("*"))) for word in words))


def _words(name: str, lang: str) -> frozenset[str]:
    """What tells this file's exam from others."""
    rest = _pattern(lang, "key", "answer", "paper", "variant").sub(" ", _plain(name))
    return frozenset(word.lstrip("0") or word for word in re.findall(r"\d+|[^\W\d]+", rest))
