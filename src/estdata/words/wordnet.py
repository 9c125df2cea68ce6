"""Estonian WordNet, as EstNLTK packs it: SQLite files with one table each."""

import os
import sqlite3
import sys
from collections import defaultdict
from contextlib import closing, redirect_stdout
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from natsort import natsorted

from estdata.errors import InputError, ServiceError
from estdata.files import file_hash
from estdata.items import SourceInfo, digest
from estdata.words.senses import PARTS_OF_SPEECH, Sense, clean_definition, plain

CREDIT = SourceInfo(licence="CC-BY-SA-4.0", attribution="Estonian WordNet, University of Tartu", lang="et")
_ENTRIES = "wordnet_entry.db"


class WordNet:
    """Each table is read once, whole: the files have no indexes."""

    def __init__(self, folder: Path) -> None:
        if not (found := wordnet_under(folder)):
            raise InputError(folder, f"is not a WordNet folder: it has no {_ENTRIES}", "name the folder that has")
        self.folder = found

    @cached_property
    def sha256(self) -> str:
        return digest(*(file_hash(self.folder / name) for name in (_ENTRIES, "wordnet_definition.db")))

    @cached_property
    def senses(self) -> dict[int, Sense]:
        definitions, members = defaultdict(list), defaultdict(list)
        for name, text in self._select("definition", "synset_name, definition"):
            if text and (cleaned := clean_definition(text)):
                definitions[name].append(cleaned)
        for key, *row in self._select("entry", "id, literal, pos, synset_name", "ORDER BY id, is_name DESC, rowid"):
            if row[0]:
                members[key].append(row)
        senses = {}
        for key, rows in members.items():
            word, *synonyms = (plain(row[0]) for row in rows)
            own = tuple(dict.fromkeys(definitions.get(rows[0][2], ())))
            senses[key] = Sense(word, own, tuple(synonyms), PARTS_OF_SPEECH.get(rows[0][1]))
        return senses

    def senses_of(self, word: str) -> list[Sense]:
        return [self.senses[key] for key in self._keys.get(word, ())]

    def neighbours(self, word: str) -> list[str]:
        """Words that are close in meaning to some sense of this one, but not its synonyms."""
        near = [other for key in self._keys.get(word, ()) for other in self._similar.get(key, ())]
        found = [near_word for key in near if key in self.senses for near_word in self.senses[key].words]
        synonyms = {synonym for sense in self.senses_of(word) for synonym in sense.words}
        return [near_word for near_word in dict.fromkeys(found) if near_word not in synonyms]

    @cached_property
    def _keys(self) -> dict[str, list[int]]:
        keys = defaultdict(list)
        for key, sense in self.senses.items():
            for word in sense.words:
                keys[word].append(key)
        return keys

    @cached_property
    def _similar(self) -> dict[int, list[int]]:
        similar = defaultdict(list)
        for start, end in self._select("relation", "start_vertex, end_vertex", "WHERE relation = 'similar'"):
            similar[start].append(end)
        return similar

    def _select(self, table: str, columns: str, rest: str = "") -> list[Any]:
        path = self.folder / f"wordnet_{table}.db"
        try:
            with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as db:
                return db.execute(f"SELECT {columns} FROM wordnet_{table} {rest}").fetchall()
        except sqlite3.DatabaseError as error:
            raise InputError(path, f"is not a readable WordNet table ({error})", "download WordNet again") from error


def wordnet_under(folder: Path) -> Path | None:
    """The folder itself, or the newest version below it."""
    if (folder / _ENTRIES).is_file():
        return folder
    return next(iter(natsorted((path.parent for path in folder.rglob(_ENTRIES)), key=str, reverse=True)), None)


def downloaded_wordnet() -> WordNet | None:
    """The copy in EstNLTK's resources folder. EstNLTK's own look-up takes seconds to import, and goes online."""
    package = find_spec("estnltk")
    homes = [*((package and package.submodule_search_locations) or ()), Path.home()]
    named = os.environ.get("ESTNLTK_RESOURCES")
    folders = [Path(named)] if named else [Path(home, "estnltk_resources") for home in homes]
    return next((WordNet(found) for found in map(wordnet_under, folders) if found), None)


def download_wordnet() -> WordNet:
    """Through EstNLTK, unless it is already here."""
    if wordnet := downloaded_wordnet():
        return wordnet
    from estnltk.downloader import download

    cause = "the download was refused or damaged"
    try:
        if named := os.environ.get("ESTNLTK_RESOURCES"):
            Path(named).mkdir(parents=True, exist_ok=True)
        with redirect_stdout(sys.stderr):
            download("wordnet")
    except Exception as error:  # besides requests' errors, EstNLTK raises ValueError and bare Exception
        cause = type(error).__name__
    if wordnet := downloaded_wordnet():
        return wordnet
    raise ServiceError(
        f"Estonian WordNet could not be downloaded ({cause}); check the connection, or run "
        "`python -c \"import estnltk; estnltk.download('wordnet')\"` on another machine, "
        "copy the folder of wordnet_*.db files here and give it as --source FOLDER"
    )
