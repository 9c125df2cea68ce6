"""A sample of a dictionary into a workspace."""

from collections.abc import Callable, Collection, Iterator
from pathlib import Path

from estdata.errors import InputError
from estdata.files import file_hash, files_under
from estdata.ingest.rowwise import add_each, recipe_of
from estdata.ingest.samples import add_sample, seeded
from estdata.ingest.store import Outcome
from estdata.items import Notice, Reading, SourceInfo, Words, digest
from estdata.tables import RECORD_SUFFIXES, OnBadRow
from estdata.words import ekilex, wordnet
from estdata.words.sample import Sampler
from estdata.words.saved import is_ekilex_export, read_ranks, saved_senses
from estdata.words.settings import WordsSettings
from estdata.workspace import SourceFile, Workspace

READER_VERSION = 1
Draw = Callable[[Sampler, OnBadRow], Reading]


def add_words(
    workspace: Workspace,
    source: str | Path = "wordnet",
    *,
    set_name: str = "words",
    settings: WordsSettings | None = None,
    released: Collection[str] = (),
    info: SourceInfo | None = None,
) -> Iterator[Outcome]:
    """`source` is the text `wordnet` or `ekilex`, or a path. A new sample avoids the `released` words."""
    chosen = settings or WordsSettings()

    def add() -> Outcome:
        name, location, sha256, credit, draw = _open(workspace, source, chosen)
        synonyms = None
        if credit is not wordnet.CREDIT:
            synonyms = wordnet.WordNet(chosen.wordnet) if chosen.wordnet else wordnet.downloaded_wordnet()
        lists = [chosen.frequencies and file_hash(chosen.frequencies), synonyms and synonyms.sha256]
        recipe = recipe_of(READER_VERSION, chosen.sample, chosen.stratify, lists)
        file = seeded(SourceFile(name, location, sha256, "words", recipe), chosen.seed)

        def read(on_bad_row: OnBadRow) -> Reading:
            known = workspace.sources.known(set_name, file)
            # A sample that is read again keeps its own words, released or not.
            held = [item.content for item in workspace.items_of(known.id)] if known else []
            avoided = set(map(str.casefold, released)) - {c.word.casefold() for c in held if isinstance(c, Words)}
            ranks = read_ranks(chosen.frequencies) if chosen.frequencies else {}
            reading = draw(Sampler(chosen.sample, chosen.seed, chosen.stratify, ranks, avoided, synonyms), on_bad_row)
            reading.detected = credit
            if credit is not wordnet.CREDIT and not synonyms:
                message = "WordNet's synonyms were not added; name its folder with --wordnet"
                reading.notices.append(Notice(code="no-wordnet", message=message))
            return reading

        outcome = add_sample(workspace, set_name, "words", file, read, info)
        if outcome.skipped == "up to date" and released:
            outcome.skipped += "; another --seed draws words that no release has"
        return outcome

    return add_each(workspace, set_name, [(str(source), add)])


def _open(workspace: Workspace, source: str | Path, settings: WordsSettings) -> tuple[str, str, str, SourceInfo, Draw]:
    """The dictionary's name, location, hash and credit, and how to draw from it."""
    if source == "ekilex":
        api = ekilex.Ekilex(workspace.cache, settings.dataset, settings.pause)
        name = f"Ekilex {api.dataset}"
        return name, name, digest(name), ekilex.CREDIT, lambda s, _: s.draw(api.senses(s.seed, s.wants))
    path = Path(source)
    if source == "wordnet" or (path.is_dir() and wordnet.wordnet_under(path)):
        net = wordnet.download_wordnet() if source == "wordnet" else wordnet.WordNet(path)
        name = "Estonian WordNet"
        return name, name, net.sha256, wordnet.CREDIT, lambda s, _: s.draw_from(list(net.senses.values()))
    files = list(filter(is_ekilex_export, files_under(path, RECORD_SUFFIXES))) if path.is_dir() else [path]
    if not files:
        raise InputError(path, "holds neither WordNet's .db files nor saved Ekilex replies", "name another folder")
    sha256 = digest(*map(file_hash, files)) if path.is_dir() else file_hash(path)
    credit = ekilex.CREDIT if is_ekilex_export(files[0]) else SourceInfo(lang="et")

    def draw(sampler: Sampler, on_bad_row: OnBadRow) -> Reading:
        return sampler.draw_from([sense for file in files for sense in saved_senses(file, on_bad_row)])

    return path.resolve().name, str(path.resolve()), sha256, credit, draw
