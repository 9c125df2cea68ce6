"""Forms of tasks, margins and keys that word processors and browsers produce."""

import pytest

from estdata.exams.read import read_paper
from tests.support.pages import CAPITALS, answers, codes, make_pdf, read, write

KEY = "number,answer\n1,B\n2,A\n3,C\n"
STEMS = ["Mis on Eesti pealinn?", "Mis on Läti pealinn?", "Mis on Soome pealinn?"]
STATEMENTS = ["Vaal on imetaja.", "Kuu on planeet.", "Hapnik on gaas."]
VERDICTS = [
    "*Ülesanne 1. Kas väide on õige või vale?",
    "Väide\t\tÕige\tVale",
    *(f"{number}. {text}" for number, text in enumerate(STATEMENTS, 1)),
]
SOURCE = "Mari töötab Elva raamatukogus ja laenutab seal lastele iga päev koomikseid."
OTHER_SOURCE = "Tartu ülikool asutati kuninga käsul ja õppetöö käis seal ladina keeles."


def asked(reading):
    return [candidate.content.question.split("\n")[-1] for candidate in reading.candidates]


def chosen(reading):
    return [c.content.options[c.content.answer] for c in reading.candidates]


def contexts(reading):
    return [candidate.content.context for candidate in reading.candidates]


def grid(columns, rows):
    """Rules round `columns` tab stops, above each of these rows; the last closes the table."""

    def draw(page):
        xs, ys = [46 + 120 * at for at in range(columns + 1)], [88 + 16 * row for row in rows]
        for x in xs:
            page.draw_line((x, ys[0]), (x, ys[-1]), width=0.5)
        for y in ys:
            page.draw_line((xs[0], y), (xs[-1], y), width=0.5)

    return draw


def read_with_ruled_key(folder, paper, key, draw, variant=None):
    key = make_pdf(folder / "key.pdf", key, draw=draw)
    return read_paper(make_pdf(folder / "paper.pdf", paper), key, variant=variant).reading()


@pytest.mark.parametrize("score", ["1 p", "____ / 2 p", "[1]"])
def test_points_in_the_margin_are_no_part_of_a_stem(tmp_path, score):
    reading = read(tmp_path, [line + f"\t\t\t\t{score}" * line.endswith("?") for line in CAPITALS], key=KEY)
    assert (asked(reading), codes(reading)) == (STEMS, [[], [], []])


def test_points_that_are_an_option_stay(tmp_path):
    def draw(page):
        write(page, 450, 116, "C)")
        write(page, 475, 116, "3 punkti")

    reading = read(tmp_path, ["1. Mitu punkti annab võit?", "A) 1 punkt\t\tB) 2 punkti"], draw=draw)
    assert reading.candidates[0].content.options == ["1 punkt", "2 punkti", "3 punkti"]


def test_a_passage_loses_its_line_numbers(tmp_path):
    def draw(page):
        for number in (1, 5, 10):
            write(page, 25, 100 + 16 * number, str(number))

    passage = [f"ning Mari luges raamatukogus terve {'väga ' * at}pika päeva" for at in range(10)]
    paper = ["*Ülesanne 1. Loe teksti.", *passage, "", "1.1. Kus Mari luges?", "A) kodus", "B) raamatukogus"]
    assert contexts(read(tmp_path, paper, draw=draw)) == [" ".join(passage)]


def test_a_quiz_printout_with_notes_beside_each_stem(tmp_path):
    paper = []
    for number, (stem, state) in enumerate(zip(STEMS, ["Correct", "Incorrect", "Correct"], strict=True), 1):
        paper += [f"Question {number}\t{stem}", state, "Mark 1 out of 1\tSelect one:"]
        paper += ["\ta. linn", "\tb. küla", "", "\tThe correct answer is: linn", ""]
    reading = read(tmp_path, paper)
    assert [candidate.content.question for candidate in reading.candidates] == STEMS
    assert answers(reading) == [0, 0, 0]


@pytest.mark.parametrize(("opening", "flags"), [("In all the questions", []), ("In these questions", ["key-doubt"])])
def test_one_sentence_may_answer_every_question(tmp_path, opening, flags):
    reading = read(tmp_path, [*CAPITALS, "", "", f"{opening} the correct answer is A."])
    assert (answers(reading), codes(reading)) == ([0, 0, 0], [flags] * 3)


def test_each_closed_question_keeps_its_own_source_among_open_ones(tmp_path):
    paper = ["*Ülesanne 1. Loe allikaid.", "", SOURCE, "", "1.1. Kus Mari töötab?", "A) Elvas", "B) Türil"]
    paper += ["", "Põhjenda oma valikut.", "." * 80, "1.2. Mari laenutab", "A) luulet", "B) koomikseid"]
    paper += ["1.3. Miks loetakse?", "." * 80, OTHER_SOURCE, "", "1.4. Mis keeles õpiti?", "A) ladina", "B) saksa"]
    reading = read(tmp_path, paper)
    assert contexts(reading) == [SOURCE, SOURCE, OTHER_SOURCE]
    assert "Põhjenda" not in reading.candidates[1].content.question


def test_tasks_that_are_counted_in_words(tmp_path):
    paper = ["*Esimene ülesanne", "Loe teksti.", "", SOURCE, "", "1. Kus Mari töötab?", "A) Elvas", "B) Türil", ""]
    paper += ["*Teine ülesanne", "Loe teksti.", "", OTHER_SOURCE, "", "2. Mis keeles õpiti?", "A) ladina", "B) saksa"]
    assert contexts(read(tmp_path, paper)) == [SOURCE, OTHER_SOURCE]


@pytest.mark.parametrize(
    "key",
    [
        ["Ülesanne 1 (3 p)", "Õiged: 1, 3", "Valed: 2"],
        ["Ülesanne 1", "1) +", "2) –", "3) +"],
        ["Ülesanne 1", "1. õige – 1 punkt", "2. vale – 1 punkt", "3. õige (1 p)"],
        [
            "Ülesanne 1",
            "Väide\t\tÕige\tVale",
            "Kuu on planeet.\t\t\tX",
            "Vaal on imetaja.\t\tX",
            "Hapnik on gaas.\t\tX",
        ],
        ["Ülesanne 1 (0–1)", "1 punkt – kõik on õige.", "0 punkti – vastus puudub.", "Vastus", "ÕVÕ"],
    ],
)
def test_keys_to_a_table_of_statements(tmp_path, key):
    reading = read(tmp_path, VERDICTS, key=key)
    assert (answers(reading), codes(reading)) == ([0, 1, 0], [[], [], []])


def test_a_list_in_a_cell_beside_a_centred_number(tmp_path):
    key = ["Ül nr\tVastus\tPunktid", "\t1) õige", "1.\t2) vale\t3", "\t3) õige"]
    assert answers(read_with_ruled_key(tmp_path, VERDICTS, key, grid(3, [0, 1, 4]))) == [0, 1, 0]


@pytest.mark.parametrize(("variant", "expected"), [("A", [0, 1, 0]), ("B", [1, 1, 0]), (None, [None] * 3)])
def test_lists_in_a_column_for_each_version(tmp_path, variant, expected):
    key = ["Ülesanne\tA variant\tB variant", "1.\t1) õige\t1) vale", "\t2) vale\t2) vale", "\t3) õige\t3) õige"]
    assert answers(read_with_ruled_key(tmp_path, VERDICTS, key, grid(3, [0, 1, 4]), variant)) == expected


def test_the_markers_column_is_no_option(tmp_path):
    paper = [VERDICTS[0], "Väide\t\tÕige\tVale\tHindaja", *VERDICTS[2:]]
    assert [c.content.options for c in read(tmp_path, paper).candidates] == [["Õige", "Vale"]] * 3


def test_verdicts_beside_every_statement_head_nothing(tmp_path):
    reading = read(tmp_path, [VERDICTS[0], *(f"{text}\t\tJAH\tEI" for text in STATEMENTS)])
    assert asked(reading) == STATEMENTS


def test_choices_inside_sentences(tmp_path):
    paper = ["*Ülesanne 1. Vali sobiv sõna.", "a) Me käisime (raba, rabas) matkal.", "b) Isa keetis (putru, puder)."]
    reading = read(tmp_path, paper, key=["Ülesanne 1", "a) rabas", "b) putru"])
    assert asked(reading) == ["Me käisime [BLANK] matkal.", "Isa keetis [BLANK]."]
    assert chosen(reading) == ["rabas", "putru"]


def test_options_with_slashes_stay_options(tmp_path):
    options = ["Auto kiirus on 5 m/s.", "Auto kiirus on 5 km/h."]
    reading = read(tmp_path, ["1. Vali, milline on õige?", f"A) {options[0]}", f"B) {options[1]}"])
    assert [candidate.content.options for candidate in reading.candidates] == [options]


@pytest.mark.parametrize(("answer", "expected"), [("Saaremaa", ["Saaremaa"]), ("Õpilase oma vastus", [])])
def test_options_with_no_letters_count_if_the_key_names_one(tmp_path, answer, expected):
    paper = [*CAPITALS, "4. Mis on suurim saar?", "Muhu\tSaaremaa\tVormsi"]
    assert chosen(read(tmp_path, paper, key=f"{KEY}4,{answer}\n"))[3:] == expected


def test_matching_entries_with_no_numbers(tmp_path):
    paper = ["*Ülesanne 1. Ühenda sündmus ja aasta.", "____ Tartu rahu\t\t1) 1343", "____ Balti kett\t\t2) 1920"]
    reading = read(tmp_path, [*paper, "\t\t3) 1989"], key=["Ülesanne 1", "2 Tartu rahu", "3 Balti kett"])
    assert (asked(reading), chosen(reading)) == (["Tartu rahu", "Balti kett"], ["1920", "1989"])


def test_numbered_options_beside_their_stems_are_no_matching(tmp_path):
    paper = ["*Ülesanne 1. Vali iga küsimuse vastus.", f"1. {STEMS[0]}\t\t1) Tartu", "\t\t2) Tallinn"]
    reading = read(tmp_path, [*paper, f"2. {STEMS[1]}\t\t1) Riia", "\t\t2) Valga"])
    assert [c.content.options for c in reading.candidates] == [["Tartu", "Tallinn"], ["Riia", "Valga"]]


def test_lettered_questions_with_numbered_options(tmp_path):
    paper = ["*Ülesanne 1. Vali õige vastus.", f"A. {STEMS[0]}", "1) Tartu\t2) Tallinn", f"B. {STEMS[1]}"]
    reading = read(tmp_path, [*paper, "1) Riia\t2) Valga"], key=["Ülesanne 1", "A – 2, B – 1"])
    assert (asked(reading), chosen(reading)) == (STEMS[:2], ["Tallinn", "Riia"])


def test_a_key_that_fills_in_the_gaps(tmp_path):
    def paper(first, second):
        text = f"Eile käis Mari koos (1) {first} turul. Nad ostsid sealt (2) {second} ja mett."
        gaps = ["*Ülesanne 2. Täida lüngad.", "", "õunu, sinine, emaga", "", text]
        return ["*Ülesanne 1. Vali õige vastus.", *CAPITALS, "", *gaps]

    reading = read(tmp_path, paper("______", "______"), key=paper("emaga", "õunu"))
    assert answers(reading)[3:] == [2, 0]
