import pymupdf
import pytest

from estdata.exams.pairing import pair_files
from estdata.exams.read import read_paper
from estdata.exams.sample import write_sample
from tests.support.pages import CAPITALS, codes, read, write

KEY = "number,answer\n1,B\n2,A\n3,C\n4,A\n5,A\n6,A\n"
PASSAGE = [
    "Soome pealinn on Helsingi ja Läti pealinn on Riia. Mõlemad linnad asuvad mere ääres",
    "ning mõlemasse pääseb laevaga.",
]


def contents(reading):
    return [candidate.content for candidate in reading.candidates]


def test_the_sample_exactly(tmp_path):
    reading = read_paper(*write_sample(tmp_path)).reading()
    found = [(c.question.split("\n")[-1], c.options[c.answer]) for c in contents(reading)]
    assert found == [
        ("Milline neist loomadest magab talveund?", "siil"),
        ("Milline neist on süsihappegaasi valem?", "CO₂"),
        ("Mis on pindala ühik?", "m²"),
        ("Kuu tiirleb ümber Maa ja peegeldab Päikese valgust.", "Õige"),
        ("Nahkhiir on lind.", "Vale"),
        ("Kevadel tulevad rändlinnud lõunast [BLANK].", "tagasi"),
        ("Nad ehitavad pesa ja [BLANK] sinna munad.", "munevad"),
        ("süda", "pumpab verd"),
        ("magu", "seedib toitu"),
        ("Kust saab raba vett?", "Vihmast ja lumest."),
    ]
    assert contents(reading)[3].question.startswith("Kas väide on õige või vale?\n")
    assert (
        contents(reading)[5].context
        == "Kevadel tulevad rändlinnud lõunast (1) ___. Nad ehitavad pesa ja (2) ___ sinna munad."
    )
    assert not any(codes(reading))
    assert [(notice.code, notice.origin.number) for notice in reading.notices] == [("open-question", "6")]


def test_two_columns_on_the_same_baselines(tmp_path):
    rows = ["1. Kus on ülikool?\t\t2. Mis on suurim saar?", "A) Tartus\t\tA) Saaremaa", "B) Türil\t\tB) Muhu"]
    assert [c.options for c in contents(read(tmp_path, rows))] == [["Tartus", "Türil"], ["Saaremaa", "Muhu"]]


def test_inline_options_that_are_letters(tmp_path):
    assert contents(read(tmp_path, ["1. Milline küünal kustus?", "A) A B) B C) C"]))[0].options == ["A", "B", "C"]


def test_initials_are_not_markers(tmp_path):
    rows = ["1. A. H. Tammsaare sõber oli", "A. B. Linde", "B. A. Kitzberg", "C. D. Vaarandi"]
    (content,) = contents(read(tmp_path, rows))
    assert (content.question, content.options) == (
        "A. H. Tammsaare sõber oli",
        ["B. Linde", "A. Kitzberg", "D. Vaarandi"],
    )


def test_cyrillic_letters(tmp_path):
    reading = read(tmp_path, ["1. Столица Латвии?", "а) Таллин", "б) Вильнюс", "в) Рига", "г) Минск"], key="1,в\n")
    assert contents(reading)[0].answer == 2


def test_a_passage_is_for_the_questions_it_names(tmp_path):
    rows = [
        *CAPITALS[:4],
        "",
        "*Loe teksti ja vasta küsimustele 2–3.",
        *PASSAGE,
        *CAPITALS[4:],
        "4. Mis on 2 + 2?",
        "A) 4",
        "B) 5",
        "C) 6",
    ]
    assert [c.context for c in contents(read(tmp_path, rows, key=KEY))] == [None, *[" ".join(PASSAGE)] * 2, None]


def test_a_passage_between_tasks(tmp_path):
    tasks = [
        part for line in CAPITALS for part in ([f"*Ülesanne {line[0]}", line[3:]] if line[0].isdigit() else [line])
    ]
    rows = [*tasks[:5], "", "*Loe teksti ja lahenda ülesanded 2 ja 3.", *PASSAGE, *tasks[5:]]
    reading = read(tmp_path, rows, key=KEY)
    assert [(c.context, c.answer) for c in contents(reading)] == [
        (None, 1),
        (" ".join(PASSAGE), 0),
        (" ".join(PASSAGE), 2),
    ]


def test_a_stem_of_one_word_gets_its_instruction(tmp_path):
    rows = ["*Ülesanne 1", "*Vali sõna vastand.", "1. külm", "A) soe", "B) jahe", "2. pikk", "A) kõrge", "B) lühike"]
    assert [c.question for c in contents(read(tmp_path, rows))] == [
        "Vali sõna vastand.\nkülm",
        "Vali sõna vastand.\npikk",
    ]


def test_statements_with_combined_options_are_one_question(tmp_path):
    rows = ["1. Sobita väited.", "1. Vaal on kala.", "2. Haug on kala.", "A) ainult 1", "B) ainult 2", "C) 1 ja 2"]
    (content,) = contents(read(tmp_path, rows))
    assert content.question == "Sobita väited.\n1. Vaal on kala.\n2. Haug on kala."


def test_a_picture_flags_its_own_question(tmp_path):
    def draw(page):
        page.draw_circle((400, 185), 18)

    assert codes(read(tmp_path, CAPITALS, key=KEY, draw=draw)) == [[], ["picture"], []]


def test_a_frame_round_a_question_is_no_picture(tmp_path):
    def draw(page):
        page.draw_rect((45, 152, 220, 216), radius=0.1)

    assert codes(read(tmp_path, CAPITALS, key=KEY, draw=draw)) == [[], [], []]


def test_a_gap_in_the_numbering_is_reported(tmp_path):
    reading = read(tmp_path, [*CAPITALS[:8], "4. Mis on Soome pealinn?", *CAPITALS[9:]], key=KEY)
    assert codes(reading) == [[], ["numbering"], []]
    assert ("missing-question", "3") in [(notice.code, notice.origin.number) for notice in reading.notices]


def test_an_odd_option_count_is_flagged(tmp_path):
    rows = [
        row
        for n in range(1, 7)
        for row in [f"{n}. Mis on {n} + 1?", "A) üks", "B) kaks", "C) kolm"][: 3 if n == 4 else 4]
    ]
    assert codes(read(tmp_path, rows, key=KEY)) == [[], [], [], ["option-count"], [], []]


def test_a_skipped_letter_is_flagged(tmp_path):
    assert "layout" in codes(read(tmp_path, ["1. Mis on pealinn?", "A) Tartu", "B) Tallinn", "D) Narva"], key=KEY))[0]


def test_parts_of_an_open_question_are_no_options(tmp_path):
    reading = read(tmp_path, ["1. Vaata kaarti.", "a) Nimeta jõgi. ..........", "b) Nimeta järv. .........."])
    assert (reading.candidates, [notice.code for notice in reading.notices]) == ([], ["open-question"])


def test_highlight_annotations_give_the_answers(tmp_path):
    def draw(page):
        for word in ("Tallinn", "Riia", "Helsingi"):
            page.add_highlight_annot(page.search_for(word))

    reading = read(tmp_path, CAPITALS, draw=draw)
    assert ([c.answer for c in contents(reading)], codes(reading)) == ([1, 0, 2], [[]] * 3)


def test_a_number_beside_the_middle_of_its_stem(tmp_path):
    def draw(page):
        for top, number in ((100, "1"), (200, "2")):
            write(page, 50, top + 7, number)
            for row, text in enumerate(["Milline neist linnadest on Eesti", "pealinn?", "A) Tartu", "B) Tallinn"]):
                write(page, 80, top + 14 * row, text)

    found = contents(read(tmp_path, [], draw=draw))
    assert [(c.question, c.options) for c in found] == [
        ("Milline neist linnadest on Eesti pealinn?", ["Tartu", "Tallinn"])
    ] * 2


def test_a_box_lies_where_a_viewer_shows_the_question(tmp_path):
    def draw(page):
        page.set_cropbox(pymupdf.Rect(30, 60, 545, 780))
        page.set_rotation(90)

    region = read(tmp_path, CAPITALS, draw=draw).candidates[1].origin.regions[0]
    page = pymupdf.open(tmp_path / "paper.pdf")[0]
    inside = page.search_for("Läti pealinn")[0] * page.rotation_matrix
    outside = page.search_for("Soome pealinn")[0] * page.rotation_matrix
    box = pymupdf.Rect(region.bbox)
    assert (inside.tl + inside.br) / 2 in box
    assert (outside.tl + outside.br) / 2 not in box


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (
            ["a/paper.pdf", "a/key.csv", "b/paper.pdf", "b/key.pdf"],
            {"a/paper.pdf": "a/key.csv", "b/paper.pdf": "b/key.pdf"},
        ),
        (
            ["bio_2019.pdf", "bio_2020.pdf", "Bio 2020 võti.pdf"],
            {"bio_2019.pdf": None, "bio_2020.pdf": "Bio 2020 võti.pdf"},
        ),
        (["tood/bio.pdf", "vastused/bio.pdf"], {"tood/bio.pdf": "vastused/bio.pdf"}),
        (["bio.pdf", "vastused/bio.pdf", "readme.txt"], {"bio.pdf": "vastused/bio.pdf"}),
        (["bio.pdf", "bio.xlsx"], {"bio.pdf": "bio.xlsx"}),
        (["2019.pdf", "2020_vastused.csv"], {"2019.pdf": None}),
        (
            ["2019_A.pdf", "2019_B.pdf", "2019_vastused.pdf"],
            dict.fromkeys(["2019_A.pdf", "2019_B.pdf"], "2019_vastused.pdf"),
        ),
        (["bio.pdf", "keemia.pdf", "key.csv"], {"bio.pdf": None, "keemia.pdf": None}),
        (["bio.pdf", "keemia_vastused.csv"], {"bio.pdf": None}),
    ],
)
def test_keys_are_paired_by_name_or_folder(tmp_path, files, expected):
    for name in files:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    pairs, _ = pair_files([tmp_path], "et")
    found = {pair.name: pair.key and pair.key.relative_to(tmp_path).as_posix() for pair in pairs}
    assert found == expected


def test_the_rows_of_a_table_of_gap_options_are_not_options(tmp_path):
    text = "Eile käis Mari koos (1) ______ turul ja nad ostsid sealt kaks kilo (2) ______ ja mett."
    rows = ["*Ülesanne 1", "*Vali igasse lünka sobiv sõna.", text, "\tA\tB", "1.\tema\temaga", "2.\tõunu\tõunad"]
    assert [c.options for c in contents(read(tmp_path, rows))] == [["ema", "emaga"], ["õunu", "õunad"]]
