"""Habits of single publishers: where they put options, passages and answers."""

import pytest

from tests.exams.test_lookalikes import MATCHED, RIGHT
from tests.exams.test_task_forms import KEY, SOURCE, STATEMENTS, STEMS, VERDICTS, asked, chosen, contexts, grid
from tests.exams.test_tasks_by_cells import CITIES, GAP_ASKED, GAP_TEXT, MATCH, options
from tests.support.pages import CAPITALS, answers, codes, read, write

LONG_SOURCE = [
    "Eesti pealinn asub mere ääres ja sealt sõidavad laevad iga päev Soome pealinna.",
    "Läti pealinn on neist kõige suurem ning sinna viib Pärnu kaudu vana maantee.",
    "Kõigis kolmes linnas on vanalinn, sadam ja trammid.",
]


def in_two_tasks(first, second):
    return [first, *CAPITALS[:8], second, *CAPITALS[:8]]


@pytest.mark.parametrize("draw", [None, grid(3, range(1, 4))])
def test_options_under_a_row_of_their_letters(tmp_path, draw):
    reading = read(tmp_path, [CAPITALS[0], "*A\tB\tC", "Tartu\tTallinn\tNarva"], key="1,B\n", draw=draw)
    assert (options(reading), answers(reading), codes(reading)) == (["Tartu", "Tallinn", "Narva"], [1], [[]])


def test_lists_to_match_may_have_cyrillic_letters(tmp_path):
    rows = [f"{a}\t\t{b}) {c}" for a, b, c in zip([*MATCHED, ""], "АБВГ", CITIES, strict=True)]
    assert chosen(read(tmp_path, [MATCH, *rows], key=["Ülesanne 1: 1–В, 2–А, 3–Б"])) == RIGHT


def test_a_gaps_sentence_may_be_centred_in_a_cell_beside_its_options(tmp_path):
    rows = ["\t\tA) meres", "Suvel käisime (1) ____ ujumas.\t\tB) merest", "\t\tC) merel"]
    rows += ["\t\tA) sooja", "Vesi oli (2) ____ ja selge.\t\tB) soojas", "\t\tC) soe"]

    def draw(page):
        for top in (104, 152):
            page.draw_rect((46, top, 286, top + 48))
            page.draw_rect((286, top, 406, top + 48))

    reading = read(tmp_path, [GAP_TEXT[0], *rows], key=["Ülesanne 1", "1. A", "2. C"], draw=draw)
    assert (asked(reading), chosen(reading)) == (GAP_ASKED, ["meres", "soe"])


def test_a_titled_text_after_an_open_question_is_for_the_next_ones(tmp_path):
    rest = [f"{int(line[0]) + 1}{line[1:]}" if line[0].isdigit() else line for line in CAPITALS[:8]]
    reading = read(tmp_path, ["1. Selgita, mis on pealinn.", "", "", "*Kolm linna", *LONG_SOURCE, "", *rest])
    assert [context.split("\n")[0] for context in contexts(reading)] == ["Kolm linna"] * 2


def test_a_range_of_numbers_that_opens_a_line_is_no_question(tmp_path):
    paper = [*CAPITALS[:4], "", "*2. - 3. küsimus on selle teksti kohta.", SOURCE, "", *CAPITALS[4:]]
    reading = read(tmp_path, paper, key=KEY)
    assert (asked(reading), contexts(reading)) == (STEMS, [None, SOURCE, SOURCE])


def test_a_text_may_be_headed_with_the_one_task_that_it_is_for(tmp_path):
    rows = [f"4.{number}. {text}" for number, text in enumerate(STATEMENTS, 1)]
    paper = [
        *CAPITALS,
        "",
        "*TEKST ÜLESANDE JUURDE 4",
        SOURCE,
        "",
        "4. Kas väide on õige või vale?",
        VERDICTS[1],
        *rows,
    ]
    assert contexts(read(tmp_path, paper)) == [None] * 3 + [SOURCE] * 3


def test_a_table_with_no_heading_after_the_last_question(tmp_path):
    rows = [f"{line}\t\t{tab}X" for line, tab in zip(VERDICTS[2:], ["", "\t", ""], strict=True)]
    reading = read(tmp_path, [*CAPITALS, "", "*Õige või vale?", VERDICTS[1], *rows])
    assert (asked(reading)[3:], answers(reading)[3:]) == (STATEMENTS, [0, 1, 0])


@pytest.mark.parametrize("prefix", ["TA10", "T1A0"])
def test_a_catalogues_codes_are_the_numbers(tmp_path, prefix):
    paper = [prefix + line.replace(".", "", 1) if line[0].isdigit() else line for line in CAPITALS]
    reading = read(tmp_path, paper, key=[f"{prefix}1 B", f"{prefix}2 A", f"{prefix}3 C"])
    assert (asked(reading), chosen(reading)) == (STEMS, RIGHT)
    assert reading.candidates[0].origin.number == f"{prefix}1"


def test_a_catalogue_may_print_the_answer_beside_the_code(tmp_path):
    heads = iter(["T1A01 (B) [97.1]", "T1A02 (A)", "T1A03 (C) [97.3(a)(1)]"])
    paper = [part for line in CAPITALS for part in ([next(heads), line[3:]] if line[0].isdigit() else [line])]
    reading = read(tmp_path, paper)
    assert ([c.content.question for c in reading.candidates], chosen(reading)) == (STEMS, RIGHT)


def test_decimals_before_their_boxes_are_no_numbers_of_questions(tmp_path):
    amounts = ["0.25 m/s", "4.0 m/s", "1.5 m/s"]
    reading = read(tmp_path, ["1. Kui suur on kiirus?", *(f"{amount}\t[ ]" for amount in amounts)], key="1,4.0 m/s\n")
    assert (options(reading), answers(reading)) == (amounts, [1])


def test_a_number_that_is_the_answer_may_have_points_and_a_code_after_it(tmp_path):
    paper = ["1. Mitu neutronit on aatomis?", "A) 17", "B) 20", "C) 37"]
    assert answers(read(tmp_path, paper, key=["1\t20\t1\tAO1"])) == [1]


def test_a_box_between_each_bare_letter_and_its_option(tmp_path):
    reading = read(tmp_path, ["1. Vaal on imetaja.", "A ☐ jah    B ☐ ei"], key="1,A\n")
    assert (asked(reading), options(reading)) == (STATEMENTS[:1], ["jah", "ei"])


def test_a_key_that_repeats_each_question_over_a_bulleted_answer(tmp_path):
    key = [line for at, city in enumerate(RIGHT) for line in (f"*{CAPITALS[4 * at]} (2 p)", f"•   {city} (2 p)")]
    assert chosen(read(tmp_path, CAPITALS, key=key)) == RIGHT


@pytest.mark.parametrize("joint", ["_", "-", ""])
def test_a_keys_letters_may_be_joined_to_their_tasks_number(tmp_path, joint):
    rows = [f"{letter}) {text}" for letter, text in zip("abc", STATEMENTS, strict=True)]
    key = [f"1{joint}{letter}\t{verdict}" for letter, verdict in zip("abc", ["õige", "vale", "õige"], strict=True)]
    assert answers(read(tmp_path, [*VERDICTS[:2], *rows], key=key)) == [0, 1, 0]


def test_tasks_side_by_side_in_a_key_with_the_numbers_first(tmp_path):
    key = ["*1. ülesanne\t2. ülesanne", "1. B\t1. C", "2. A\t2. B"]
    reading = read(tmp_path, in_two_tasks("*1. ülesanne", "*2. ülesanne"), key=key)
    assert (answers(reading), reading.notices) == ([1, 0, 2, 1], [])


def test_numbers_that_run_on_need_not_be_under_the_same_part_in_the_key(tmp_path):
    paper = ["*Part 1", *CAPITALS[:8], "*Part 2", *CAPITALS[8:], "4. Mis on Leedu pealinn?", *CAPITALS[5:8]]
    assert answers(read(tmp_path, paper, key=["Part 1", "1. B", "Part 2", "2. A", "3. C", "4. C"])) == [1, 0, 2, 2]


def test_an_open_task_above_the_key_at_the_end_is_no_part_of_it(tmp_path):
    paper = [*in_two_tasks("*I Vali õige vastus.", "*II Vali õige vastus."), "*III Kirjuta lühike kiri sõbrale."]
    reading = read(tmp_path, paper, ["*VASTUSED", "*I 1-b, 2-a", "*II 1-c, 2-b"])
    assert answers(reading) == [1, 0, 2, 1]


FOUR = [*CAPITALS, "4. Mis on Leedu pealinn?", "A) Kaunas", "B) Vilnius", "C) Riia"]


def test_lists_under_unknown_headings_are_paired_in_order_and_flagged(tmp_path):
    key = ["Linnad", "1. B", "2. A", "3. C", "Veel linnu (kaks)", "1. A", "2. A", "3. B", "4. B", "Kiri", "1. Tere!"]
    paper = ["*Ülesanne 1", *CAPITALS, "*Ülesanne 2", *FOUR]
    reading = read(tmp_path, paper, key=key)
    assert (answers(reading), codes(reading)[:6]) == ([1, 0, 2, 0, 0, 1, 1], [["key-doubt"]] * 6)


def test_two_lists_that_would_both_fit_a_task_answer_nothing(tmp_path):
    key = ["Hommik", "1. B", "2. A", "3. C", "Õhtu", "1. A", "2. A", "3. B"]
    assert answers(read(tmp_path, CAPITALS, key=key)) == [None] * 3


def relabelled(*labels):
    """The three questions with other labels; two sets of them alternate."""
    sets = iter(labels * 3)
    own, paper = None, []
    for line in CAPITALS:
        own = next(sets) if line[0].isdigit() else own
        paper.append(line if line[0].isdigit() else f"  {own['ABC'.index(line[0])]} {line[3:]}")
    return paper


@pytest.mark.parametrize(
    ("labels", "key"),
    [(["i)", "ii)", "iii)"], ["1. ii) Tallinn", "2. i) Riia", "3. iii) Helsingi"]), (["‹A›", "‹B›", "‹C›"], KEY)],
)
def test_more_labels_of_options(tmp_path, labels, key):
    reading = read(tmp_path, relabelled(labels), key=key)
    assert (asked(reading), chosen(reading), codes(reading)) == (STEMS, RIGHT, [[]] * 3)


def test_every_other_question_may_be_lettered_from_f(tmp_path):
    paper = [
        line
        for at, letters in enumerate(["ABCDE", "FGHJK", "ABCDE"])
        for line in (CAPITALS[4 * at], *(f"  {letter}. linn {n}" for n, letter in enumerate(letters)))
    ]
    reading = read(tmp_path, paper, key="1,B\n2,J\n3,E\n")
    assert (asked(reading), answers(reading)) == (STEMS, [1, 3, 4])


@pytest.mark.parametrize(
    "key",
    [
        ["Küsimus 1: seekord sobib B.", "Küsimus 2: seekord sobib A.", "Küsimus 3: seekord sobib C."],
        ["1 B • 2 A • 3 C"],
        ["1. Vastus (B): Neid linnu on kaardil kokku 2. Teised ei sobi.", "2. Vastus (A)", "3. Vastus (C)"],
        ["Iga õige vastus: 2 punkti", "1\tB", "2\tA", "3\tC"],
        [line for n, letter in enumerate("BAC", 1) for line in (f"{n}. Lahendus", f"Vaata kaarti. (Vastus {letter})")],
        ["1. B – 2. A – 3. C"],
        ["1\tThe only right one is B (Tallinn)", "2\tThe only right one is A (Riia)", "3\tThe only right one is C"],
        ["Nr\t1\t2\t3", "A\t\t×", "B\t×", "C\t\t\t×"],
        ["1. B √√", "2. A √√", "3. C √√"],
        ["Nr\ta\tb\tc", "1\t\t•", "2\t•", "3\t\t\t•"],
    ],
)
def test_more_wordings_of_keys(tmp_path, key):
    reading = read(tmp_path, CAPITALS, key=key)
    assert (chosen(reading), codes(reading)) == (RIGHT, [[]] * 3)


def test_a_star_on_a_keys_number_is_a_footnote(tmp_path):
    reading = read(tmp_path, CAPITALS, key=["1\tB", "2*\tA", "3\tC"])
    assert (chosen(reading), codes(reading)) == (RIGHT, [[], ["key-doubt"], []])


def six(head="{n}. {stem}", tail=()):
    """Six questions; `tail` follows each one's options."""
    return [
        line
        for n in range(1, 7)
        for line in (
            head.format(n=n, stem=f"Mis on linn {n}?"),
            "A) Tartu",
            "B) Riia",
            *(t.format("AB"[n % 2]) for t in tail),
        )
    ]


SIX_ASKED = [f"Mis on linn {n}?" for n in range(1, 7)]


@pytest.mark.parametrize(
    "head", ["{n}. {stem}\t\t\t\t1 Pkt.", "{n}. {stem}\t\t\t\tVastus", "{n}. {stem}\t\t\t\t 1", "{n}. {stem} (2 bd)"]
)
def test_what_every_question_has_at_its_end_is_left_out(tmp_path, head):
    assert asked(read(tmp_path, six(head))) == SIX_ASKED


def test_numbers_of_four_digits(tmp_path):
    reading = read(tmp_path, six("100{n} {stem}"), key=["1001 a\t1004 b", "1002 b\t1005 b", "1003 a\t1006 a"])
    assert (asked(reading), answers(reading)) == (SIX_ASKED, [0, 1, 0, 1, 1, 0])


def test_a_worked_solution_may_end_with_its_letter(tmp_path):
    paper = six(tail=["Solution:", "Teised linnad ei sobi.", "Seda näeb kaardilt.", "\t\t\tAns.: {}"])
    assert answers(read(tmp_path, paper)) == [1, 0] * 3


def test_boxes_for_the_answers_down_the_margin(tmp_path):
    paper = [line if line[0].isdigit() else f"{line}\t\t\t\t{line[0]}. ☐" for line in CAPITALS]
    assert chosen(read(tmp_path, paper, key=KEY)) == RIGHT


def test_an_answer_sheet_at_the_end_holds_no_questions(tmp_path):
    sheet = ["*Leht", *(f"{n}.\t☐ a\t☐ b" for n in range(1, 7))]
    reading = read(tmp_path, six(), sheet, key="".join(f"{n},B\n" for n in range(1, 7)))
    assert (asked(reading), answers(reading)) == (SIX_ASKED, [1] * 6)


def test_a_covers_rules_are_no_passage(tmp_path):
    rules = ["Loe iga tööjuhend lõpuni.", "", "Kui eksid, tõmba pealinn maha.", "Eesti sõnaraamat on keelatud.", ""]
    assert contexts(read(tmp_path, [*rules, "*Ülesanne 1", *CAPITALS])) == [None] * 3


def test_verdicts_in_quotes_over_lettered_statements(tmp_path):
    rows = [f"{letter}) {text}" for letter, text in zip("abc", STATEMENTS, strict=True)]
    paper = ["*Ülesanne 1. Kirjuta lause järele „tõene” või „väär”.", *rows]
    reading = read(tmp_path, paper, key=["Ülesanne 1", "a) tõene", "b) väär", "c) tõene"])
    assert (asked(reading), answers(reading)) == (STATEMENTS, [0, 1, 0])


def test_a_key_may_shorten_a_verdict_to_its_initials(tmp_path):
    paper = [VERDICTS[0], "Väide\tÕige\tVale\tInfo puudub", *VERDICTS[2:]]
    assert answers(read(tmp_path, paper, key=["1. Õ", "2. IP", "3. V"], draw=grid(4, range(1, 6)))) == [0, 2, 1]


def test_choices_in_a_running_text_with_no_numbers(tmp_path):
    text = "Käisime rabas / raba matkamas. Hommikul sadas vihm / vihma. Nägime kahte kurg / kurge."
    reading = read(tmp_path, ["*Ülesanne 1. Vali õige vorm.", text], key=["Ülesanne 1", "a) rabas b) vihma c) kurge"])
    assert (chosen(reading), codes(reading)) == (["rabas", "vihma", "kurge"], [["layout"]] * 3)


def test_a_row_of_dots_for_a_gap_may_end_in_the_full_stop(tmp_path):
    text = "Meile tuli koer, (1) ……. Ta jäi sinna, (2) ……. Nüüd on ta meil kodus."
    reading = read(tmp_path, [GAP_TEXT[0], text, "A) kes haukus", "B) kus on soe", "C) sest sajab"])
    assert asked(reading) == ["Meile tuli koer, [BLANK].", "Ta jäi sinna, [BLANK]."]


def test_headings_with_roman_numbers_to_match_under_a_range_of_questions(tmp_path):
    cities = [f"{name}\t{city}" for name, city in zip(["i", "ii", "iii", "iv"], CITIES, strict=True)]
    paper = ["*Questions 1–3", "Choose the city for each land.", *cities, "", *MATCHED]
    assert chosen(read(tmp_path, paper, key=["1\tiii", "2\ti", "3\tii"])) == RIGHT


def test_a_title_in_two_blocks_does_not_make_columns_of_options(tmp_path):
    title = ["*Haridusministeerium\t\tGümnaasiumi lõpueksam aastal kakstuhat", "\t\tAega on kokku viiskümmend minutit"]
    paper = [line for n in range(1, 6) for line in (f"{n}. Mis see on?", "A. üks\tB. kaks\tC. kolm\tD. neli")]
    assert [len(c.content.options) for c in read(tmp_path, [*title, *paper]).candidates] == [4] * 5


def test_the_markers_box_before_the_points_is_no_option(tmp_path):
    paper = [f"{line}\t\t\t\t☐   1 p" if line[0].isdigit() else f"☐ {line[3:]}" for line in CAPITALS]
    assert options(read(tmp_path, paper)) == ["Tartu", "Tallinn", "Narva"]


def test_a_key_that_names_each_question_down_two_columns(tmp_path):
    key = ["*Vastused", *(f"Küsimus {n}\ta)\tKüsimus {n + 3}\tb)" for n in (1, 2, 3))]
    assert answers(read(tmp_path, six(), key=key)) == [0, 0, 0, 1, 1, 1]


def test_verdicts_that_are_named_by_letter_and_by_word(tmp_path):
    paper = ["*Ülesanne 1", "Kirjuta Õ, kui väide on õige, ja V, kui väide on vale.", *VERDICTS[2:]]
    assert options(read(tmp_path, paper)) == ["õige", "vale"]


def test_tasks_named_by_ordinals_with_their_answers_on_one_line(tmp_path):
    key = ["Esimene ülesanne: 1B, 2A", "Teine ülesanne: 1C, 2B"]
    reading = read(tmp_path, in_two_tasks("ESIMENE ÜLESANNE", "TEINE ÜLESANNE"), key=key)
    assert (answers(reading), codes(reading)) == ([1, 0, 2, 1], [[]] * 4)


def test_a_part_in_plain_type_that_sets_a_task(tmp_path):
    paper = ["I osa. Otsusta, kas väide on õige või vale.", *VERDICTS[2:], "", "II osa. Vali õige vastus."]
    reading = read(tmp_path, [*paper, *CAPITALS[:8]], key=["I osa", "1. V 2. Õ 3. V", "II osa", "1. B 2. A"])
    assert (asked(reading), answers(reading)) == ([*STATEMENTS, *STEMS[:2]], [1, 0, 1, 1, 0])


def test_bare_letters_go_on_over_a_page_with_a_wider_text(tmp_path):
    first = ["        1. Mis on Eesti pealinn?", "\t A    Tartu", "\t B    Narva"]
    second = ["\t C    Tallinn", "", *LONG_SOURCE]
    assert options(read(tmp_path, first, second)) == ["Tartu", "Narva", "Tallinn"]


def test_a_task_with_no_heading_may_follow_an_open_questions_room(tmp_path):
    rows = [f"{number}. {text}\t\t☐\t☐" for number, text in enumerate(STATEMENTS, 5)]
    paper = [
        *CAPITALS,
        "4. Selgita, mis on pealinn.",
        "_" * 40,
        "",
        "Kas väide on õige või vale?",
        "\t\tõige\tvale",
        *rows,
    ]
    reading = read(tmp_path, paper, key=f"{KEY}\n5,õige\n6,vale\n7,õige\n")
    assert chosen(reading) == [*RIGHT, "õige", "vale", "õige"]
    assert [notice.origin.number for notice in reading.notices if notice.code == "open-question"] == ["4"]


def test_a_header_may_begin_on_the_second_of_two_pages(tmp_path):
    def draw(page):
        write(page.parent[1], 50, 40, "Geograafia kontrolltöö", size=8)

    reading = read(tmp_path, CAPITALS[:6], CAPITALS[6:], key=KEY, draw=draw)
    assert (chosen(reading), codes(reading)) == (RIGHT, [[]] * 3)
