import html
import json

import docx
import pymupdf
import pytest
from hypothesis import given
from hypothesis import strategies as st

from estdata.cefr.key import Entry, entries_in, look_up
from estdata.cefr.read import CefrSettings, read_cefr
from estdata.ingest.cefr import add_cefr
from estdata.languages import language
from estdata.llm import Model, Settings
from estdata.shipped import shipped
from tests.support.anthropic_standin import KEY, AnthropicStandIn, Fails, user_text

LINES = (shipped("pipelines") / "samples/language-test.txt").read_text("utf-8").splitlines()
WORDS = st.sampled_from(["maja", "läks koju", "õun", "kell 7 hommikul", "Tartusse", "kaks"])


def read(path, text=None, **settings):
    if text:
        path.write_text(text, "utf-8")
    errors = []
    reading = read_cefr(path, CefrSettings(**settings), errors.append)
    return [item.content for item in reading.candidates], reading.notices, errors


def write_docx(path):
    document = docx.Document()
    for line in LINES:
        document.add_paragraph(line)
    document.save(path)


def write_pdf(path):
    with pymupdf.open() as document:
        text = "".join(f'<p style="margin: 3pt">{html.escape(line)}</p>' for line in LINES)
        document.new_page().insert_htmlbox((50, 50, 545, 790), text)
        document.save(path)


@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("t.txt", lambda path: path.write_text("\r\n".join(LINES), "utf-16")),
        ("t.docx", write_docx),
        ("t.pdf", write_pdf),
    ],
)
def test_one_test_reads_alike_in_every_format(tmp_path, name, write):
    write(tmp_path / name)
    items, _, errors = read(tmp_path / name)
    answers = ["Tartus", "jalutada", "rongiga", "muuseumis", "pühapäeval", "vale", "Võta heaks!"]
    assert ([item.options[item.answer] for item in items], errors, {item.level for item in items}) == (
        answers,
        [],
        {"A2"},
    )
    assert [item.category for item in items] == ["grammar"] * 4 + ["reading"] * 2 + ["conversation"]
    assert items[2].question == "Suvel sõitsime [BLANK] (rong) Viljandisse." and "rongiga" not in items[2].context
    assert "Raamatukogu on avatud" in items[4].context
    assert [item.machine_made for item in items[1:3]] == [[], ["options"]]


def test_words_automatic_numbers_and_underlined_gaps(tmp_path):
    document = docx.Document()
    for start in ("Ma elan", "Ta läks"):
        paragraph = document.add_paragraph(start, style="List Number")
        paragraph.add_run("      ").underline = True
    document.save(tmp_path / "B1.docx")
    (key := tmp_path / "key.csv").write_text("number;answer\n2;tuppa\n1;linnas\n")
    items, _, _ = read(tmp_path / "B1.docx", key=key)
    found = [(item.question, item.options[item.answer], item.level) for item in items]
    assert found == [("Ma elan [BLANK]", "linnas", "B1"), ("Ta läks [BLANK]", "tuppa", "B1")]


@given(
    st.lists(WORDS, min_size=1, max_size=5), st.sampled_from([". ", ") ", " - "]), st.sampled_from(["\n", "  ", ", "])
)
def test_a_key_in_any_layout(answers, mark, between):
    text = between.join(f"{number}{mark}{answer}" for number, answer in enumerate(answers, 1))
    assert [entry.answer for entry in entries_in(text.split("\n"), language("et"))] == answers


@given(
    st.lists(
        st.sampled_from([*LINES, "___", "3.", "A)", "(1)", "Vastus: B", "Vastus:", "1.1 x", "a) x b)"]), max_size=12
    )
)
def test_shuffled_lines_never_crash(tmp_path, lines):
    items, _, _ = read(tmp_path / "t.txt", "\n".join(["Test", *lines]))
    assert all(item.options for item in items)


def test_a_key_that_does_not_repeat_a_repeated_number_answers_neither():
    assert look_up([(None, "1"), (None, "2"), (None, "1")], [Entry(None, "1", "A"), Entry(None, "2", "B")]) == [
        None,
        "B",
        None,
    ]


def test_gaps_take_their_listed_options_and_one_with_no_key_is_reported(tmp_path):
    text = "Eile ma (1) ____ poodi ja (2) ____ piima. Siis tulin (3) ____ tagasi.\n"
    text += "1. a) läksin b) lähen\n2. a) ostan b) ostsin\n"
    items, notices, _ = read(tmp_path / "t.txt", f"{text}Vastused: 1a 2b", level="A1")
    assert [item.options[item.answer] for item in items] == ["läksin", "ostsin"]
    assert items[1].question == "Eile ma ___ poodi ja [BLANK] piima." and "question 3" in notices[0].message


def test_named_numbers_bare_letters_and_several_gaps_in_a_sentence(tmp_path):
    text = "Küsimus 1: Mis on õun?\nA puuvili\nB lind\nKüsimus 2\nMa ___ kinos ja ___ jäätist.\n"
    text += "Võti\n1. A\n2. käisin, sõin"
    items, _, _ = read(tmp_path / "t.txt", text)
    assert [(item.question, item.options[item.answer]) for item in items] == [
        ("Mis on õun?", "puuvili"),
        ("Ma [BLANK] kinos ja ___ jäätist.", "käisin"),
        ("Ma ___ kinos ja [BLANK] jäätist.", "sõin"),
    ]


def test_a_table_names_its_bad_rows(estdata, workspace, tmp_path):
    rows = ["Ma elan ___.;linnas;;", "Kell on [BLANK].;2;1|2|3;b1", "Lünka pole.;x;;", "Ma ___.;olen;;D7"]
    (tmp_path / "t.csv").write_text("\n".join(["text;answer;options;level", *rows]), "utf-8")
    errors = estdata("cefr", "t.csv", "--level", "a2", exit_code=1).stderr
    gap, closed = workspace.items("cefr")
    assert "line 4" in errors and "line 5" in errors
    assert (gap.status, gap.content.level, len(gap.content.options)) == ("flagged", "A2", 4)
    assert (closed.content.answer, closed.content.level) == (1, "B1")


def test_another_language_needs_a_model_which_also_proposes_topics(workspace, tmp_path, monkeypatch):
    (path := tmp_path / "t.csv").write_text("text,answer,category\nShe ___ home.,went,grammar\n")
    script = {"down": True}

    def reply(request):
        if "allowed_topics" in json.loads(user_text(request)):
            return Fails(400) if script["down"] else {"topics": ["Past", "astrology"]}
        return {"distractors": ["Went", "go", "goed", "go", "gone", "going"]}

    def run(model):
        return next(add_cefr(workspace, [path], settings=CefrSettings(lang="en"), model=model)).errors

    assert "--llm" in str(run(None)[0])
    monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
    with AnthropicStandIn(reply) as claude:
        for name, value in claude.env.items():
            monkeypatch.setenv(name, value)
        model = Model("claude-sonnet-5-6", Settings(retries=0), workspace.cache)
        assert "run it again" in str(run(model)[0])
        script["down"] = False
        assert run(model) == []
    [item] = workspace.items("cefr")
    assert (sorted(item.content.options), item.content.topics) == (["go", "goed", "gone", "went"], ["past"])
    assert item.content.machine_made == ["options", "topics"]
    assert {flag.code for flag in item.flags} == {"made-options", "model-labelled"}
