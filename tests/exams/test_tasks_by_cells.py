"""Tables, lists and gap options that are read by their cells and lanes, and keys that are read task by task."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.exams.test_task_forms import STATEMENTS, VERDICTS, asked, chosen, grid
from tests.support.pages import CAPITALS, answers, codes, read

VERDICT_KEY = ["Ülesanne 1", "1. õige", "2. vale", "3. õige"]
MATCH = "*Ülesanne 1. Sobita paarid. Kirjuta lünka sobiv täht."
LANDS, CITIES = ["Eesti", "Läti", "Soome"], ["Riia", "Helsingi", "Tallinn", "Oslo"]
MATCH_KEY = ["Ülesanne 1: 1-C, 2-A, 3-B"]
GAP_TEXT = ["*Ülesanne 1. Vali lünka sobiv variant.", "Suvel käisime (1) ____ ujumas. Vesi oli (2) ____ ja selge."]
GAP_ASKED = ["Suvel käisime [BLANK] ujumas.", "Vesi oli [BLANK] ja selge."]


def options(reading):
    return reading.candidates[0].content.options


def statements_under(heading, cells=""):
    return [VERDICTS[0], heading, *(f"{number}. {text}{cells}" for number, text in enumerate(STATEMENTS, 1))]


@pytest.mark.parametrize(
    ("heading", "cells", "wanted"),
    [
        ("Väide\tOn õige\tEi ole õige", "", ["On õige", "Ei ole õige"]),
        ("Väide\tÕige\tVale\tPõhjendus", "", ["Õige", "Vale"]),
        ("Väide\tVastus", "", ["õige", "vale"]),
        ("Väide\tTõene/Väär", "", ["Tõene", "Väär"]),
        ("Väide\tHinnang", "\tJAH / EI", ["JAH", "EI"]),
    ],
)
def test_ruled_tables_of_statements(tmp_path, heading, cells, wanted):
    draw = grid(heading.count("\t") + 1, range(1, 6))
    reading = read(tmp_path, statements_under(heading, cells), key=VERDICT_KEY, draw=draw)
    assert (asked(reading), options(reading), answers(reading)) == (STATEMENTS, wanted, [0, 1, 0])


def test_the_columns_to_tick_may_come_before_the_statements(tmp_path):
    paper = [VERDICTS[0], "Õige\tVale\tVäide", *(f"\t\t{text}" for text in STATEMENTS)]
    reading = read(tmp_path, paper, key=VERDICT_KEY, draw=grid(3, range(1, 6)))
    assert (asked(reading), answers(reading)) == (STATEMENTS, [0, 1, 0])


def test_a_table_numbered_under_a_plain_question(tmp_path):
    rows = [f"4.{number}. {text}" for number, text in enumerate(STATEMENTS, 1)]
    paper = [*CAPITALS, "4. Kas väide on õige või vale?", "Väide\tÕige\tVale", *rows]
    key = "1,B\n2,A\n3,C\n4.1,õige\n4.2,vale\n4.3,õige\n"
    assert answers(read(tmp_path, paper, key=key, draw=grid(3, range(13, 18)))) == [1, 0, 2, 0, 1, 0]


def test_lettered_statements_with_boxes_and_room_for_corrections(tmp_path):
    rows = [
        line
        for letter, text in zip("abc", STATEMENTS, strict=True)
        for line in (f"{letter}) {text} [ ] õige [ ] vale", "." * 90)
    ]
    reading = read(tmp_path, [VERDICTS[0], *rows], key=["Ülesanne 1", "a) õige; b) vale; c) õige"])
    assert (asked(reading), chosen(reading)) == (STATEMENTS, ["õige", "vale", "õige"])


@pytest.mark.parametrize("left", ["{n}. {land} ______", "....... {n}. {land}", "{n}. {land}\t______", "{n}.\t{land}"])
def test_lists_side_by_side_wherever_the_room_for_the_answer_is(tmp_path, left):
    rows = [left.format(n=n, land=land) for n, land in enumerate(LANDS, 1)] + ["\t" * left.count("\t")]
    paper = [MATCH, *(f"{row}\t{letter}) {city}" for row, letter, city in zip(rows, "ABCD", CITIES, strict=True))]
    reading = read(tmp_path, paper, key=MATCH_KEY)
    assert (asked(reading), options(reading), answers(reading)) == (LANDS, CITIES, [2, 0, 1])


def test_the_lettered_list_asks_where_the_answers_are_to_be_numbers(tmp_path):
    lists = [f"{n}. {city}" for n, city in enumerate(CITIES, 1)] + [""]
    lists += [f"{letter}) {land}" for letter, land in zip("abc", LANDS, strict=True)]
    reading = read(
        tmp_path, [MATCH.replace("lünka sobiv täht", "sobiv number"), *lists], key=["Ülesanne 1: a-3, b-1, c-2"]
    )
    assert (asked(reading), chosen(reading)) == (LANDS, ["Tallinn", "Riia", "Helsingi"])


def test_a_key_that_only_repeats_the_lists_gives_no_clean_answers(tmp_path):
    paper = [
        MATCH,
        *(f"{n}. {land}\t{letter}) {city}" for n, land, letter, city in zip("123", LANDS, "ABC", CITIES, strict=False)),
    ]
    reading = read(tmp_path, paper, key=["Ülesanne 1", *paper[1:]])
    assert len(reading.candidates) == 3
    assert all(c.flags or c.content.answer is None for c in reading.candidates)


def test_statements_over_boxed_options_are_one_question(tmp_path):
    paper = [
        line
        for n in (1, 2, 3)
        for line in (
            f"*Küsimus {n}",
            "Mis on tõsi?",
            "1. Vesi keeb.",
            "2. Jää sulab.",
            "[ ] A) esimene",
            "[ ] B) teine",
        )
    ]
    assert chosen(read(tmp_path, paper, key="1,A\n2,B\n3,A\n")) == ["esimene", "teine", "esimene"]


@pytest.mark.parametrize(
    "rows",
    [
        ["*1.\t2.", "A) järves\tA) sooja", "B) järve\tB) soe"],
        ["1. A) järves\t2. A) sooja", "    B) järve\t    B) soe"],
        ["2.", "A) sooja", "B) soe", "1.", "A) järves", "B) järve"],
    ],
)
def test_gap_options_side_by_side_or_out_of_order(tmp_path, rows):
    reading = read(tmp_path, [*GAP_TEXT, *rows], key=["Ülesanne 1: 1. A; 2. B"])
    assert (asked(reading), chosen(reading)) == (GAP_ASKED, ["järves", "soe"])


def test_gap_options_beside_the_text(tmp_path):
    rows = [
        "Suvel käisime (1) ____ ujumas.\t\t1. A) järves  B) järve",
        "Vesi oli (2) ____ ja selge.\t\t2. A) sooja  B) soe",
    ]
    reading = read(tmp_path, [GAP_TEXT[0], *rows], key=["Ülesanne 1: 1. A; 2. B"])
    assert (asked(reading), chosen(reading)) == (GAP_ASKED, ["järves", "soe"])


def test_numbered_sentences_with_a_bank_that_has_no_letters(tmp_path):
    sentences = [f"{n}. {text.replace('[BLANK]', '______')}" for n, text in enumerate(GAP_ASKED, 1)]
    reading = read(tmp_path, [GAP_TEXT[0], "soe, metsas, järves", *sentences], key=["Ülesanne 1: 1. järves; 2. soe"])
    assert (asked(reading), answers(reading)) == (GAP_ASKED, [2, 0])


def test_a_name_after_a_dotted_gap_begins_no_sentence(tmp_path):
    text = "Esimene raudtee (1) . . . . . . Eestis ammu. See viis (2) . . . . . . . Sõit oli (3) . . . . . . ja pikk."
    reading = read(tmp_path, [GAP_TEXT[0], text, "avati, Narva, aeglane"], key=["Ülesanne 1: avati, Narva, aeglane"])
    assert asked(reading)[:2] == ["Esimene raudtee [BLANK] Eestis ammu.", "See viis [BLANK]."]


TWO_TASKS = ["*Ülesanne 1", *CAPITALS, "*Ülesanne 2", *CAPITALS[:8]]


@pytest.mark.parametrize(
    "key",
    [
        ["1. ülesanne\t2. ülesanne", "1. B\t1. C", "2. A\t2. B", "3. C"],
        ["*I.", "1: B; 2: A; 3: C", "*II.", "1: C; 2: B"],
        ["Ül 1 (3 p)", "B", "A", "C", "Iga õige vastus annab 1 punkti.", "Ül 2 (2 p)", "C", "B"],
        ["Ülesanne 1", "1. Tallinn; 2. Riia; 3. Helsingi", "Ülesanne 2", "1\t2", "Narva\tValga"],
    ],
)
def test_keys_that_need_the_papers_tasks_to_be_read(tmp_path, key):
    assert answers(read(tmp_path, TWO_TASKS, key=key)) == [1, 0, 2, 2, 1]


def test_a_key_that_restates_each_entry_before_its_answer(tmp_path):
    key = ["Ülesanne 1", "Vaal on imetaja – õige; kuu on planeet – vale; hapnik on gaas – õige"]
    assert answers(read(tmp_path, VERDICTS, key=key)) == [0, 1, 0]


def test_a_blank_cell_among_numbers_shifts_no_answer(tmp_path):
    paper = [line for n in range(1, 10) for line in (f"*{n}. Kui palju on {n} + 1?", "1) üks", "2) kaks", "3) kolm")]
    key = ["1\t2\t4\t1", "2\t3\t5", "3\t1\t6\t2"]
    key = [f"{row}\t\t".split("\t")[:4] for row in key]
    text = "".join(",".join([*row, str(7 + at), "312"[at]]) + "\n" for at, row in enumerate(key))
    assert answers(read(tmp_path, paper, key=text)) == [1, 2, 0, 0, None, 1, 2, 0, 1]


def test_an_answer_that_may_be_a_text_or_a_place_is_doubted(tmp_path):
    paper = ["1. Mis veregrupp sobib kõigile?", "[ ] AB", "[ ] O", "[ ] B"]
    assert codes(read(tmp_path, paper, key="1,B\n")) == [["key-doubt"]]


@given(
    places=st.lists(st.integers(0, 2), min_size=5, max_size=5),
    pair=st.sampled_from(["{}. {}", "{}) {}", "{}-{}", "{} – {}", "{}: {}"]),
    separator=st.sampled_from(["; ", ", ", "\t"]),
    labels=st.sampled_from(["ABC", "abc"]),
)
@settings(max_examples=25)
def test_any_list_under_a_tasks_heading_gives_its_answers(tmp_path_factory, places, pair, separator, labels):
    lists = [
        separator.join(pair.format(n, labels[at]) for n, at in enumerate(own, 1)) for own in (places[:3], places[3:])
    ]
    key = ["Ülesanne nr 1", lists[0], "Ülesanne nr 2", lists[1]]
    assert answers(read(tmp_path_factory.mktemp("key"), TWO_TASKS, key=key)) == places


def test_choices_in_the_place_of_each_gap(tmp_path):
    text = ["Suvel käisime (1) A järves / B järve ujumas. Vesi oli (2) A sooja /", "B soe ja selge."]
    reading = read(tmp_path, [GAP_TEXT[0], *text], key=["Ülesanne 1: 1. A; 2. B"])
    assert (asked(reading), chosen(reading)) == (GAP_ASKED, ["järves", "soe"])


def test_an_empty_answer_sheet_is_no_second_version_of_the_key(tmp_path):
    key = ["Vastusteleht", "1. ____", "2. ____", "3. ____", "Vastused", "1. B", "2. A", "3. C"]
    assert answers(read(tmp_path, CAPITALS, key=key)) == [1, 0, 2]


def test_a_table_with_a_question_in_each_row(tmp_path):
    rows = [
        "Eesti pealinn?\tTartu\tTallinn\tNarva",
        "Läti pealinn?\tRiia\tValga\tVilnius",
        "Soome pealinn?\tTuru\tOulu\tHelsingi",
    ]
    reading = read(tmp_path, ["Küsimus\tA\tB\tC", *rows], key="1,B\n2,A\n3,C\n", draw=grid(4, range(5)))
    assert (asked(reading)[0], chosen(reading)) == ("Eesti pealinn?", ["Tallinn", "Riia", "Helsingi"])


@pytest.mark.parametrize("row", ["{}. {} / {}", "{}. {}, {}", "{})\t{}\t{}"])
def test_a_row_of_words_with_no_letters_for_each_gap(tmp_path, row):
    rows = [row.format(1, "järves", "järve"), row.format(2, "sooja", "soe")]
    reading = read(tmp_path, [*GAP_TEXT, "", *rows], key=["Ülesanne 1: 1. järves; 2. soe"])
    assert (asked(reading), answers(reading)) == (GAP_ASKED, [0, 1])


@pytest.mark.parametrize(
    "gap", ["({}) ____ ({}, {})", "({}) ____ [{} | {}]", "{}) ({}, {})", "({}) ____ (a) {}; b) {})"]
)
def test_choices_in_brackets_in_the_text(tmp_path, gap):
    text = [
        f"Suvel käisime {gap.format(1, 'järves', 'järve')} ujumas.",
        f"Vesi oli {gap.format(2, 'sooja', 'soe')} ja selge.",
    ]
    reading = read(tmp_path, [GAP_TEXT[0], *text], key=["Ülesanne 1: 1. järves; 2. soe"])
    assert (asked(reading), answers(reading)) == (GAP_ASKED, [0, 1])


def test_a_hint_in_brackets_is_no_choice(tmp_path):
    text = ["Suvel me (1) ____ (käima, meie) ujumas.", "Vesi (2) ____ (olema, tema) soe ja selge."]
    assert read(tmp_path, [GAP_TEXT[0], *text], key=["Ülesanne 1: 1. käisime; 2. oli"]).candidates == []


@pytest.mark.parametrize(
    "bank",
    [
        ["soe", "metsas", "järves"],
        ["• soe", "• metsas", "• järves"],
        ["(soe, metsas, järves)"],
        ["soe • metsas •", "järves"],
        ["*SÕNAPANK", "soe\tmetsas", "järves"],
        ["1) soe\t2) metsas\t3) järves"],
    ],
)
def test_forms_of_a_word_bank(tmp_path, bank):
    reading = read(tmp_path, [*GAP_TEXT, "", *bank], key=["Ülesanne 1: 1. järves; 2. soe"])
    assert (asked(reading), options(reading), answers(reading)) == (GAP_ASKED, ["soe", "metsas", "järves"], [2, 0])


@pytest.mark.parametrize("row", ["{land}\t{city}", "{land} •\t• {city}", "{n}. {land}\t{city}"])
def test_lists_with_no_labels_to_join_with_a_line(tmp_path, row):
    rows = [row.format(n=n, land=land, city=city) for n, land, city in zip("123", LANDS, CITIES, strict=False)]
    key = ["Ülesanne 1", "Eesti – Tallinn", "Läti – Riia", "Soome – Helsingi"]
    reading = read(tmp_path, ["*Ülesanne 1", "Ühenda riik pealinnaga.", *rows], key=key)
    assert (asked(reading), chosen(reading)) == (LANDS, ["Tallinn", "Riia", "Helsingi"])


def test_a_list_in_two_lanes_is_one_list(tmp_path):
    bank = ["a. Riia\tc. Tallinn", "b. Helsingi\td. Oslo"]
    reading = read(tmp_path, [MATCH, *bank, *(f"____ {n}. {land}" for n, land in enumerate(LANDS, 1))], key=MATCH_KEY)
    assert (options(reading), answers(reading)) == (CITIES, [2, 0, 1])


@pytest.mark.parametrize(
    "row", ["Õ / V\t{n}. {text}", "( ) {n}. {text}", "{text} ______", "{n}. {text}\t\tA õige\tB vale"]
)
def test_statements_with_the_verdict_on_either_side(tmp_path, row):
    paper = [VERDICTS[0], *(row.format(n=n, text=text) for n, text in enumerate(STATEMENTS, 1))]
    reading = read(tmp_path, paper, key=VERDICT_KEY)
    assert (asked(reading), answers(reading)) == (STATEMENTS, [0, 1, 0])


@pytest.mark.parametrize(
    "key", ["Ülesanne 1: õiged on 1 ja 3, vale on 2", "Ülesanne 1. Õiged väited: 1, 3. Valed väited: 2."]
)
def test_a_key_that_groups_the_statements_by_verdict(tmp_path, key):
    assert answers(read(tmp_path, VERDICTS, key=[key])) == [0, 1, 0]


def test_a_key_that_names_its_tasks_first_and_second(tmp_path):
    key = ["Esimene ülesanne\t\tTeine ülesanne", "1. B\t\t1. C", "2. A\t\t2. B", "3. C"]
    assert answers(read(tmp_path, TWO_TASKS, key=key)) == [1, 0, 2, 2, 1]


def test_a_copy_with_the_letter_after_each_entry_is_not_read_across(tmp_path):
    def rows(letters):
        return [f"{n + 1}. {LANDS[n]} {letters[n]}\t\t{'ABC'[n]}) {CITIES[n]}" for n in range(3)]

    assert answers(read(tmp_path, [MATCH, *rows(["____"] * 3)], key=[MATCH, *rows("CAB")])) == [2, 0, 1]


def test_room_after_each_number_makes_no_text_with_gaps(tmp_path):
    bank = "\t".join(f"{letter}) {city}" for letter, city in zip("ABCD", CITIES, strict=True))
    rows = [f"{n}. ____ {land} suurim linn ja pealinn" for n, land in enumerate(LANDS, 1)]
    reading = read(tmp_path, [MATCH, bank, *rows], key=MATCH_KEY)
    assert (asked(reading)[0], answers(reading)) == ("Eesti suurim linn ja pealinn", [2, 0, 1])
