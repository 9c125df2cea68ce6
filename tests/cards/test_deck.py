"""From what OCR read on each face to items. The cards are model-written."""

import re

import pytest

from estdata.cards.deck import read_deck
from estdata.cards.faces import Face, Half
from estdata.documents.model import Column, Line, Page, Word
from estdata.items import Region
from estdata.languages import language

CAPITAL = ["Mis on Läti pealinn?", "A) Vilnius", "B) Riia", "C) Helsingi", "D) Valga"]
TREE = ["Mis puu vili on tõru?", "A) Kase", "B) Männi", "C) Vahtra", "D) Tamme"]
PLANET = ["Milline planeet on punane?", "A) Marss", "B) Maa", "C) Veenus", "D) Saturn"]
SURENESS = {"•": 100, "I.": 0}
"""A bullet is known by its shape, and an I that may be a 1 is doubted."""


def half(rows, turn):
    """Row 0 is at the card's edge, and each character is 5.5 points wide."""
    column = Column(Page(1, 220, 340, scanned=True), 15, 205)
    lines = []
    for at, row in enumerate(rows):
        spans = [(word[0], 15 + 5.5 * word.start(), 15 + 5.5 * word.end()) for word in re.finditer(r"\S+", row)]
        words = [Word(text, x0, x1, 20 + 15 * at, 11, confidence=SURENESS.get(text, 95)) for text, x0, x1 in spans]
        lines += [Line(words, column)] if words else []
    return Half(lines, turn)


def read(*faces):
    """One face a scan. A face is its rows, or its rows for each turn."""
    deck = []
    for sheet, face in enumerate(faces):
        halves = [half(rows, turn) for turn, rows in (face if isinstance(face, dict) else {0: face}).items()]
        deck.append(Face(Region(page=1, bbox=(0, 0, 9, 9), file=f"{sheet}.jpg"), (0.5, 0.5), (0.3,) * 3, halves, sheet))
    return read_deck(deck, language("et"))[0].candidates


def back(*rows):
    return ["", "", "", "", *rows]


def reasons(candidate):
    return " ".join(flag.reason for flag in candidate.flags)


@pytest.mark.parametrize(
    "options",
    [
        ["1. 364", "2. 365", "8. 366", "4.367"],
        ["A 364", "B: 365", "C 366", "D:367"],
        ["A – 364", "B 365", "Cc– 366", "D –367"],
        ["(4)364", "(B) 365", "(©) 366", "(D) 367"],
        ["[A] 364      [C)] 366", "[B] 365      [D] 367"],
        ["* 364", "» 365", "366", "* 367"],
        ["• 364      • 365", "• 366      • 367"],
        ['"A: 364', "B: 365", "»C: 366", "D: 367"],
        ["la. 364", "b. 365", "c. 366", "d. 367"],
        ["- A.364", "  B. 365", "  C. 366", "  D. 367"],
    ],
)
def test_misread_labels_lose_no_option(options):
    (item,) = read(["Mitu päeva on liigaastas?", *options], back("366"))
    assert (item.content.options, item.content.answer, item.flags) == (["364", "365", "366", "367"], 2, ())


@pytest.mark.parametrize("options", [["A -5", "B -3", "C 2"], ["A– -5", "B – -3", "C – 2"], ["a) -5", "b)-3", "c) 2"]])
def test_a_minus_is_no_part_of_the_label(options):
    (item,) = read(["Mis arv on suurim?", *options], back("Vastus: C"))
    assert (item.content.options, item.content.answer) == (["-5", "-3", "2"], 2)


@pytest.mark.parametrize(
    "above", [["AJALUGU", "Kes kirjutas"], ["Loodus", "Küsimus: Kes kirjutas"], ["Sport ja mäng", "4. Kes kirjutas"]]
)
def test_headings_are_not_in_the_question(above):
    above = [above[0], f"{above[1]} jutustuse"]
    front = [*above, ", Kevade“?", "A) Luts", "B) Vilde", "C) Kross"]
    items = read(front, back("Luts"), [above[0], *TREE[:4]], back("Kase"))
    assert (items[0].content.question, items[0].flags) == ("Kes kirjutas jutustuse „Kevade“?", ())


def test_a_short_first_line_is_not_dropped_in_silence():
    first, _ = read(["Mis on", "Läti Vabariigi pealinn?", *CAPITAL[1:]], back("Riia"), TREE, back("Tamme"))
    assert "left out: 'Mis on'" in reasons(first)


def test_two_numbered_questions_on_one_side():
    front = [f"1. {CAPITAL[0]}", *CAPITAL[1:4], "", f"2. {TREE[0]}", *TREE[1:4]]
    items = read(front, back("1. Vastus: B", "2.C"))
    found = [(item.content.question, len(item.content.options), item.content.answer, item.flags) for item in items]
    assert found == [(CAPITAL[0], 3, 1, ()), (TREE[0], 3, 2, ())]


def test_a_number_in_the_middle_pairs_backs_that_were_scanned_later():
    def numbered(rows, number):
        return [*rows, *[""] * (10 - len(rows)), f"{'':14}{number}/400"]

    items = read(numbered(CAPITAL, 7), numbered(TREE, 8), numbered(back("D"), 8), numbered(back("B"), 7))
    assert [(item.origin.number, item.content.answer, item.flags) for item in items] == [("7", 1, ()), ("8", 3, ())]


def test_a_year_at_the_edge_is_an_answer_where_the_deck_has_its_answers():
    year = ["Millal algas sõda?", "A) 1914", "B) 1939", "C) 1941", "D) 1905"]
    faces = [(CAPITAL, "1939"), (year, "Riia"), (TREE, "Marss"), (PLANET, "Tamme")]
    items = read(*({0: rows, 2: [f"{'':15}{answer}"]} for rows, answer in faces))
    assert [(item.content.answer, item.origin.number) for item in items] == [(1, None), (1, None), (3, None), (0, None)]


def test_a_lone_letter_in_a_deck_that_spells_its_answers_is_doubted():
    items = read(CAPITAL, back("Riia"), TREE, back("Tamme"), PLANET, back("A"))
    assert ["lone letter" in reasons(item) for item in items] == [False, False, True]


def test_answers_that_read_otherwise_upside_down_are_doubted():
    legs = ["Mitu jalga on putukal?", "A) 4", "B) 6", "C) 8", "D) 9"]
    assert ["upside down" in reasons(read(legs, back(said))[0]) for said in ("6", "8", "B) 6")] == [True, False, False]
    items = read(CAPITAL, back("b"), TREE, back("d"), PLANET, back("D"))
    assert ["upside down" in reasons(item) for item in items] == [False, False, True]


@pytest.mark.parametrize(("turn", "doubted"), [(0, False), (1, True)])
def test_letters_on_a_two_way_card_need_it_upright(turn, doubted):
    items = read({turn: CAPITAL, turn + 2: TREE}, {turn: back("B"), turn + 2: back("D")})
    assert [(item.content.answer, bool(item.flags)) for item in items] == [(1, doubted), (3, doubted)]


def test_a_letter_under_its_question_is_not_given_to_the_next_scan_in_silence():
    assert all(item.flags for item in read([*CAPITAL, "", "Vastus: B"], [*TREE, "", "Vastus: D"]))
    items = read([f"{'':28}Nr 1", "", *CAPITAL, "", "Vastus: B"], [f"{'':28}Nr 2", "", *TREE, "", "Vastus: D"])
    assert [(item.content.answer, item.flags) for item in items] == [(1, ()), (3, ())]


@pytest.mark.parametrize(
    ("option", "reason"),
    [
        ("D) ?", "no letter or digit"),
        ("D) 100 9", "unit"),
        ("D) ]. Liiv", "stray sign"),
        ("[D]). Liiv", "stray sign"),
        ("D) 1. Turgenev", "stray sign"),
        ("D) 3. Liiv", "stray sign"),
        ("D) 1924, aastal", "stray sign"),
        ("D) Kevade“", "quotation mark"),
        ("D) gach", "unsure of: gach"),
        ("D) Ttaalia", "Itaalia?"),
        ("D) Melboume", "Melbourne?"),
        ("D) Johan ll", "unsure of: ll"),
        ("D) I. mail", "unsure of: I."),
        ("D) Valga :", "speck of dust"),
        ("D) Suur.Munamägi", "speck of dust"),
        ("D) 21]", "speck of dust"),
        ("D) D 4", "read twice"),
        ("D) Valga en linn", "en (on?)"),
    ],
)
def test_damaged_options_are_flagged(option, reason):
    (item,) = read([*CAPITAL[:4], option], back("Riia"))
    assert reason in reasons(item)


def test_an_option_number_in_the_middle_of_each_card_is_not_the_card_number():
    tree = ["", TREE[0], "", "1. Kase         2.   Männi", "3. Vahtra       4.   Tamme"]
    capital = ["", CAPITAL[0], "", "1. Vilnius      2.   Riia", "3. Helsingi     4.   Valga"]
    items = read(tree, back("Tamme"), capital, back("Riia"))
    assert [(len(item.content.options), item.content.answer) for item in items] == [(4, 3), (4, 1)]


def contents(items):
    return [(item.content.question, item.content.options, item.content.answer, item.flags) for item in items]


def test_bullets_part_two_questions_and_hold_a_wrapped_option_together():
    front = [f"1. {CAPITAL[0]}", "• Riia", "• Vana ja väärikas", "  hansalinn", "• Valga", ""]
    front += [f"2. {TREE[0]}", "• Kase", "• Männi", "• Tamme"]
    assert contents(read(front, back("• Riia", "", "", "• Tamme"))) == [
        (CAPITAL[0], ["Riia", "Vana ja väärikas hansalinn", "Valga"], 0, ()),
        (TREE[0], ["Kase", "Männi", "Tamme"], 2, ()),
    ]


@pytest.mark.parametrize("label", ["• ", "", "{}    "])
def test_an_option_that_every_question_has_is_no_title(label):
    faces = []
    for rows, answer in ((CAPITAL, "Riia"), (TREE, "Mitte ükski"), (PLANET, "Marss")):
        options = [row[3:] for row in rows[1:4]] + ["Mitte ükski"]
        listed = [label.format(name) + text for name, text in zip("ABCD", options, strict=True)]
        faces += [["VIKTORIIN", "", rows[0], *listed], back(answer)]
    found = [(item.content.question, item.content.options[3:], item.content.answer) for item in read(*faces)]
    assert found == [(CAPITAL[0], ["Mitte ükski"], 1), (TREE[0], ["Mitte ükski"], 3), (PLANET[0], ["Mitte ükski"], 0)]


def test_two_options_with_bare_letters_and_answers_that_repeat():
    stems = ["Kas vaal on imetaja?", "Kas hunt on kiskja?", "Kas tamm on lehtpuu?"]
    items = read(*(face for stem in stems for face in ([stem, "A Tõene", "B Väär"], back("Tõene"))))
    assert [found[:3] for found in contents(items)] == [(stem, ["Tõene", "Väär"], 0) for stem in stems]


def test_an_initial_after_a_label_is_no_label():
    (item,) = read(["Kes on autor?", "a.   A. Haava", "b.   L. Koidula", "c.   M. Under"], back("L. Koidula"))
    assert contents([item]) == [("Kes on autor?", ["A. Haava", "L. Koidula", "M. Under"], 1, ())]


@pytest.mark.parametrize(
    "stem",
    [["Kes on eepose", "„Kalevipoeg“", "peategelase ema?"], ["MILLINE SUUR FIRMA LOODI", "2003. AASTAL EESTIS?"]],
)
def test_a_title_or_a_year_goes_on_from_the_line_above(stem):
    (item,) = read([*stem, *CAPITAL[1:]], back("Riia"))
    assert item.content.question == " ".join(stem)


@pytest.mark.parametrize("rows", [[CAPITAL[0], "", "VASTUS", "B) Riia"], ["Oige vastus: Riia"], ["B-— Riia"]])
def test_a_back_may_say_more_than_the_answer(rows):
    assert contents(read(CAPITAL, back(*rows))) == [(CAPITAL[0], ["Vilnius", "Riia", "Helsingi", "Valga"], 1, ())]


def test_a_number_over_an_unread_word_may_be_upside_down():
    (item,) = read(["Mitu jalga on putukal?", "A) 4", "B) 6", "C) 9"], back("9", "SMISVA"))
    assert "upside down" in reasons(item)


def test_a_question_that_lacks_the_decks_question_mark_is_doubted():
    cut = ["Mis on Läti Vabariigi pea", *CAPITAL[1:]]
    items = read(*[TREE, back("Tamme"), PLANET, back("Marss")] * 3, cut, back("Riia"))
    assert ["no question mark" in reasons(item) for item in items] == [False] * 6 + [True]


def test_a_sure_name_is_not_taken_for_a_word_with_an_accent():
    (item,) = read([*CAPITAL[:4], "D) Tove"], back("Riia"))
    assert item.flags == ()


@pytest.mark.parametrize("numbers", [("Nr 11", "", "Nr 12", ""), ("Nr 11", "Nr 12", "Nr 13", "Nr 14")])
def test_numbers_tell_the_ends_of_sideways_cards(numbers):
    a, b, c, d = (f"{'':28}{number}" for number in numbers)
    items = read(
        {1: [a, "", *CAPITAL], 3: [b, "", *TREE]},
        {3: [a, *back("B")], 1: [b, *back("D")]},
        {1: [c, "", *PLANET], 3: [d, "", *CAPITAL]},
        {1: [c, *back("A")], 3: [d, *back("B")]},
    )
    assert [(item.content.answer, item.flags) for item in items] == [(1, ()), (3, ()), (0, ()), (1, ())]
    assert items[1].origin.number == (numbers[1] or numbers[0])[3:]


def test_an_upright_card_among_sideways_ones_may_have_been_turned_any_way():
    items = read(
        {0: CAPITAL, 2: TREE}, {0: back("B"), 2: back("D")}, {1: PLANET, 3: TREE}, {1: back("A"), 3: back("D")}
    )
    assert ["only letters" in reasons(item) for item in items] == [True] * 4


def test_a_number_a_little_lower_than_the_title_beside_it_is_the_cards():
    faces = []
    for sheet, rows in enumerate((CAPITAL, TREE, PLANET)):
        own = half([f"{sheet + 7}{'':22}VIKTORIIN", "", *rows], 0)
        own.lines[0].words[0].base += 1
        faces.append(Face(Region(page=1, bbox=(0, 0, 9, 9)), (0.5, 0.5), (0.3,) * 3, [own], sheet))
    assert [item.origin.number for item in read_deck(faces, language("et"))[0].candidates] == ["7", "8", "9"]
