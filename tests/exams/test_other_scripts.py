"""Labels, numbers and keys in scripts other than the Latin one."""

import pytest

from estdata.documents.labels import label_of
from estdata.documents.model import Line, Word
from estdata.exams.mending import separate_labels, with_glyphs_lettered
from estdata.exams.tasks.gaptext import GapText
from tests.exams.test_task_forms import asked, chosen
from tests.support.pages import answers, codes, read

STEMS = ["日本の首都はどこか。", "中国の首都はどこか。", "英国の首都はどこか。"]
OPTIONS = ["北京", "東京", "倫敦"]


def paper(numbers, labels):
    options = [label + text for label, text in zip(labels, OPTIONS, strict=True)]
    return [line for number, stem in zip(numbers, STEMS, strict=True) for line in (number + stem, *options)]


@pytest.mark.parametrize(
    "numbers",
    [
        ["問 １ ", "問 ２ ", "問 ３ "],
        ["１．", "２．", "３．"],
        ["第1問 ", "第2問 ", "第3問 "],
        ["【問 1】 ", "【問 2】 ", "【問　　3】 "],
    ],
)
@pytest.mark.parametrize("labels", [["（１）", "（２）", "（３）"], "①②③"])
def test_full_width_and_glued_labels(tmp_path, numbers, labels):
    reading = read(tmp_path, paper(numbers, labels), key="問題番号,問1,問2,問3\n正解,2,1,3\n")
    assert (asked(reading), chosen(reading), codes(reading)) == (STEMS, ["東京", "北京", "倫敦"], [[]] * 3)


def test_a_korean_counter_is_a_number_in_the_key_alone(tmp_path):
    lines = [line for n in "123" for line in (f"{n}. 비상 채널은 몇 번인가?", "① 6번", "② 10번", "③ 16번")]
    assert chosen(read(tmp_path, lines, key="과목,1번,2번,3번\n항해,3,1,2\n")) == ["16번", "6번", "10번"]


def test_unspaced_lines_join_with_no_space_and_a_counter_is_no_option(tmp_path):
    first = paper(["1. ", "2. ", "3. "], ["(A)", "(B)", "(C)"])[:9]
    first[8:] = ["3. 英国の首都であり、テムズ川の岸にある古くから栄えた大き", "な都市はどこか。"]

    def footers(page):
        for number, own in enumerate(page.parent, 1):
            own.insert_text((260, 820), f"第 {number} 頁，共 2 頁", fontname="china-t", fontsize=8)

    reading = read(tmp_path, first, ["(A)北京", "(B)東京", "(C)倫敦"], draw=footers)
    assert asked(reading)[2] == "英国の首都であり、テムズ川の岸にある古くから栄えた大きな都市はどこか。"


def test_a_cyrillic_letter_names_an_unlabelled_option_by_its_own_alphabet(tmp_path):
    lines = [line for n in "123" for line in (f"{n}. Где столица {n}?", "☐ Тарту", "☐ Нарва", "☐ Таллин")]
    assert answers(read(tmp_path, lines, key="1,В\n2,А\n3,Б\n")) == [2, 0, 1]


def test_a_table_of_gaps_options_under_cyrillic_letters(tmp_path):
    text = ["*Ülesanne 1. Täida lüngad.", "Он давно увлекается (1) …………. Мартин часто (2) ………… на новой гитаре."]
    table = ["\tА\tБ\tВ", "1.\tмузыке\tмузыку\tмузыкой", "2.\tиграю\tиграет\tиграют"]
    reading = read(tmp_path, [*text, "", *table], key="1,В\n2,Б\n")
    assert (asked(reading)[0], chosen(reading)) == ("Он давно увлекается [BLANK].", ["музыкой", "играет"])


def test_a_fonts_own_signs_for_the_letters():
    rows = [[f"{chr(0xE18C + at)}{text}" for at, text in enumerate(OPTIONS)] for _ in range(5)]
    lines = [Line([Word(text, 100 * at, 100 * at + 30, 0, 10) for at, text in enumerate(row)]) for row in rows]
    lettered = with_glyphs_lettered([separate_labels(line) for line in lines])
    assert [word.text for word in lettered[0].words] == ["(A)", "北京", "(B)", "東京", "(C)", "倫敦"]
    assert with_glyphs_lettered(lines[:4]) == lines[:4]


def test_numbered_options_that_combine_lettered_statements(tmp_path):
    combined = ["4. 首都はどれか。", "ａ 東京", "ｂ 大阪", "ｃ 北京", "１．ａ，ｂ\t２．ａ，ｃ\t３．ｂ，ｃ"]
    reading = read(
        tmp_path, [*paper(["1. ", "2. ", "3. "], ["１．", "２．", "３．"]), *combined], key="1,2\n2,1\n3,3\n4,2\n"
    )
    assert chosen(reading)[3] == "a，c"


@pytest.mark.parametrize(
    ("labels", "key"), [(["ア ", "イ ", "ウ "], "1,イ\n2,ア\n3,ウ\n"), ("①②③", "1,②,2\n2,①,3\n3,③,2\n")]
)
def test_a_key_in_the_papers_own_labels(tmp_path, labels, key):
    assert answers(read(tmp_path, paper(["1. ", "2. ", "3. "], labels), key=key)) == [1, 0, 2]


def test_georgian_letters_count_as_latin_ones_do():
    assert [label_of(f"{letter})").name for letter in "აბგდ"] == list("ABCD")


def test_a_full_width_stop_between_a_letter_and_an_amount(tmp_path):
    lines = [line for n, stem in enumerate(STEMS, 1) for line in (f"{n}. {stem}", "A．5日", "B．10日", "C．15日")]
    assert read(tmp_path, lines).candidates[0].content.options == ["5日", "10日", "15日"]


@pytest.mark.parametrize("capital", "ŁΤЇČ")
def test_a_gaps_sentence_ends_before_any_capital(capital):
    text = GapText.parse(f"Mari läks eile (1) ____ koju. {capital}aan tuli täna (2) ____ tagasi.")
    assert text.sentence("1") == "Mari läks eile [BLANK] koju."


def test_a_note_on_a_range_of_questions_is_none_of_them(tmp_path):
    lines = ["問 1 から問 3 までは，地理の問題です。", *paper(["問 1 ", "問 2 ", "問 3 "], "①②③")]
    assert asked(read(tmp_path, lines)) == STEMS
    assert read(tmp_path, lines).candidates[0].content.question == STEMS[0]


def test_circled_numbers_with_no_space_before_them(tmp_path):
    lines = [line for n in "123" for line in (f"{n}. 물권이 아닌 것은?", "① 저당권② 소유권③ 임차권")]
    assert read(tmp_path, lines).candidates[0].content.options == ["저당권", "소유권", "임차권"]


def test_a_list_with_greek_letters_to_match(tmp_path):
    lists = ["1. Eesti\t\tα. Riia", "2. Läti\t\tβ. Helsingi", "3. Soome\t\tγ. Tallinn"]
    assert chosen(read(tmp_path, ["*Ülesanne 1. Ühenda.", *lists], key="1,γ\n2,α\n3,β\n")) == [
        "Tallinn",
        "Riia",
        "Helsingi",
    ]


def test_a_full_width_stop_between_a_number_and_an_amount(tmp_path):
    lines = [line for n, stem in enumerate(STEMS, 1) for line in (f"問{n} {stem}", "1．46本", "2．48本", "3．23本")]
    assert chosen(read(tmp_path, lines, key="1,2\n2,1\n3,3\n")) == ["48本", "46本", "23本"]
