import json
import shutil
from collections import Counter

import pytest

from estdata.errors import UsageError
from estdata.ingest.words import add_words
from estdata.recipes.released import released_words
from estdata.release.snapshot import make_release
from estdata.words.faults import gives_away, is_cross_reference
from estdata.words.sample import Sampler
from estdata.words.senses import Sense, clean_definition
from estdata.words.settings import WordsSettings
from tests.support.anthropic_standin import Loopback
from tests.support.ekilex import KEY, EkilexStandIn, details
from tests.words.resources import write_wordnet

ENTRIES = [
    details(1, "palk", "<eki-stress>raha</eki-stress>, mida teenistuja saab", related=["honorar"]),
    details(2, "kumer", "väljapoole võlvuva pinnaga", ["kumerik"], ["kaardus"], "adj"),
    details(3, "siil", "okastega kaetud väike imetaja"),
    details(4, "arst", "tuntud kaardimäng neljale mängijale"),
]


def draw(workspace, source, **settings):
    released = released_words(workspace)
    [outcome] = add_words(workspace, source, settings=WordsSettings(pause=0, **settings), released=released)
    items = workspace.items("words") if workspace.sets() else []
    return {item.content.word: item.content for item in items}, outcome


@pytest.fixture
def ekilex(monkeypatch):
    with EkilexStandIn(ENTRIES) as server:
        for name, value in server.env.items():
            monkeypatch.setenv(name, value)
        yield server


@pytest.mark.parametrize(
    ("text", "clean"),
    [
        ("väike kala (Sprattus sprattus) (EKSS)", "väike kala (Sprattus sprattus)"),
        ("H<eki-sub>2</eki-sub>O &amp; jää (Prakson 2012).", "H2O & jää"),
        ("arv, mis on < 5 ja > 2 [VSL]", "arv, mis on < 5 ja > 2"),
    ],
)
def test_markup_and_source_tags_are_stripped(text, clean):
    assert clean_definition(text) == clean


@pytest.mark.parametrize(
    ("words", "definition", "leaks"),
    [
        ("tuba", "see, kuhu tullakse teisest toast", True),
        ("raudtee", "rööbastega tee", True),
        ("kala", "näiteks mõni kuldkala", True),
        ("furjerist", "furjerismi pooldaja", True),
        ("arst tohter", "tohtrite hulka kuuluv isik", True),
        ("arst tohter", "haigeid raviv meedik", False),
    ],
)
def test_giving_the_word_away(words, definition, leaks):
    word, *synonyms = words.split()
    assert gives_away(definition, Sense(word, (definition,), tuple(synonyms))) == leaks


def test_cross_references():
    assert all(map(is_cross_reference, ["vt. koer", "= koer", "< lahja.", "sama mis koer"]))
    assert not any(
        map(is_cross_reference, ["vaatega tuba", "sünnitusel abistav meedik", "vaate varjamiseks tehtud tara"])
    )


def test_what_is_left_out_is_counted_and_what_is_doubtful_is_flagged():
    senses = [
        Sense("tihane", ("väike laululind metsas",)),
        Sense("vint", ("Väike laululind metsas.",)),
        Sense("peni", ("vt koer",)),
        Sense("tara", ("piirav ehitis",)),
        Sense("kandja", ("isik, kelle tööks on millegi kandmine",)),
        Sense("firmajuht", ("inimene, kes juhib ettevõtet",)),
    ]
    reading = Sampler(10).draw_from(senses)
    flagged = {item.content.word: item.flags[0].code for item in reading.candidates}
    assert flagged == {"tara": "vague-definition", "kandja": "kindred-word", "firmajuht": "kindred-word"}
    assert [notice.message[:10] for notice in reading.notices[:2]] == ["left out 1", "left out 2"]


def test_wordnet_synonyms_are_those_of_the_sense(workspace, tmp_path):
    words, _ = draw(workspace, write_wordnet(tmp_path / "wn"))
    by_sense = {"raha, mida teenistuja saab iga kuu": ["palk", "töötasu"]}
    assert words["palk"].answers == by_sense.get(words["palk"].definitions[0], ["palk", "pakk"])
    assert words["arst"].answers == ["arst", "tohter"] and "raudtee" not in words


def test_strata_get_equal_shares(workspace, tmp_path):
    folder = write_wordnet(tmp_path / "wn")
    words, _ = draw(workspace, folder, sample=4, stratify="pos")
    assert sorted(word.category for word in words.values()) == ["adjective", "adverb", "noun", "verb"]
    filler = "".join(f"5 w{n}\n" for n in range(4000))
    (counts := tmp_path / "counts.txt").write_text(f"900 harva\n{filler}2 ihne\n", "utf-8")
    words, _ = draw(workspace, folder, sample=3, stratify="frequency", frequencies=counts)
    assert (words["harva"].topics, words["ihne"].topics, len(words)) == (["frequent"], ["medium"], 3)


def test_a_new_seed_avoids_released_words_and_the_old_seed_stays_as_it_was(workspace, tmp_path):
    folder = write_wordnet(tmp_path / "wn")
    first, _ = draw(workspace, folder, sample=3)
    make_release(workspace, "1", unreviewed=True)
    second, _ = draw(workspace, folder, sample=3, seed=1)
    assert len(second) == 3 and not set(first) & set(second)
    assert draw(workspace, folder, sample=3)[0] == first


def test_the_whole_wordnet(workspace, shared):
    words, _ = draw(workspace, shared / "wordnet", sample=100, stratify="pos")
    assert set(Counter(word.category for word in words.values()).values()) == {25}
    assert not any("EKSS" in text for word in words.values() for text in word.definitions)


@pytest.mark.parametrize("status", [200, 503])
def test_wordnet_comes_through_estnltks_download(workspace, tmp_path, resources, status):
    write_wordnet(tmp_path / "packed/estwn-et-2.6.0")
    archive = tmp_path / shutil.make_archive(tmp_path / "wn", "zip", tmp_path / "packed")

    class Store(Loopback):
        def answer(self, *_):
            return status, archive.read_bytes(), {"Content-Type": "application/zip"}

    with Store() as store:
        paths = {"unpack_source_path": "estwn-et-2.6.0/", "unpack_target_path": "wordnet/estwn-et-2.6.0/"}
        entry = {"name": "estwordnet_2023-07-20", "aliases": ["wordnet"], "url": f"{store.url}/wn.zip", "size": "1M"}
        (resources / "resources_index.json").write_text(json.dumps({"resources": [entry | paths]}))
        words, outcome = draw(workspace, "wordnet")
    assert "arst" in words if status == 200 else "--source FOLDER" in str(outcome.errors[0])


def test_ekilex_takes_synonyms_only_from_the_matching_sense(workspace, tmp_path, ekilex):
    ekilex.failures = {1: 429, 2: 503}
    words, _ = draw(workspace, "ekilex", wordnet=write_wordnet(tmp_path / "wn"))
    answers = {word: content.answers[1:] for word, content in words.items()}
    assert answers == {"palk": ["töötasu"], "kumer": ["kumerik"], "siil": [], "arst": []}
    assert (words["palk"].definitions, words["palk"].machine_made) == (["raha, mida teenistuja saab"], ["answers"])
    assert not any(KEY.encode() in path.read_bytes() for path in workspace.folder.rglob("*") if path.is_file())


def test_ekilex_resumes_and_fetches_only_what_the_sample_needs(workspace, ekilex):
    ekilex.failures = dict.fromkeys(range(2, 7), 500)
    words, outcome = draw(workspace, "ekilex", sample=3)
    assert not words and "resumes" in str(outcome.errors[0])
    assert (len(draw(workspace, "ekilex", sample=3)[0]), len(ekilex.paths)) == (3, 9)


def test_a_bad_or_missing_key_is_named(workspace, ekilex, monkeypatch):
    monkeypatch.setenv("EKILEX_API_KEY", "wrong")
    assert "refused the key" in str(draw(workspace, "ekilex")[1].errors[0]) and len(ekilex.paths) == 1
    monkeypatch.delenv("EKILEX_API_KEY")
    with pytest.raises(UsageError, match="EKILEX_API_KEY"):
        draw(workspace, "ekilex")


def test_saved_replies(workspace, tmp_path):
    (path := tmp_path / "export.jsonl").write_text("\n".join(map(json.dumps, ENTRIES)))
    assert draw(workspace, path)[0]["kumer"].category == "adjective"


def test_the_documented_replies(workspace, shared):
    words, _ = draw(workspace, shared / "ekilex")
    assert words["lustakas"].definitions == ["lõbus ja naljakas", "lõbusa ja vallatu olekuga"]
