"""Which questions a text is for, and the doubt where nothing says."""

import pymupdf

from estdata.exams.read import read_paper
from tests.exams.test_booklets import TEXT, contexts
from tests.exams.test_task_forms import KEY
from tests.support.pages import CAPITALS, codes, make_pdf, read, write


def test_a_passage_reaches_the_questions_it_names_past_other_text(tmp_path):
    paper = ["*Tekst küsimustele 1–3", *TEXT, "", *CAPITALS[:8], "", "*P-I", "", *CAPITALS[8:]]
    assert contexts(read(tmp_path, paper, key=KEY)) == [" ".join(TEXT)] * 3


def test_a_text_in_two_columns_over_questions_in_two_columns(tmp_path):
    left = [
        "Eesti pealinn asub Soome lahe ääres",
        "ja selle vanalinn on väga kuulus nii",
        "meil kui ka paljudes teistes maades.",
    ]
    right = [
        "Läti pealinn on Baltikumi suurim linn",
        "ja Soome pealinn jääb meist ainult",
        "kahe tunni pikkuse sõidu kaugusele.",
    ]
    rows = zip([*left, "", *CAPITALS[:8]], [*right, "", *CAPITALS[8:], *[""] * 4], strict=True)
    reading = read(tmp_path, ["\t\t".join(row) for row in rows], key=KEY)
    assert contexts(reading) == [" ".join(left + right)] * 3


def test_a_short_question_under_a_text_in_two_columns(tmp_path):
    left = [
        "Eesti pealinn asub Soome lahe ääres",
        "ja selle vanalinn on väga kuulus nii",
        "meil kui ka teistes maades, aga ka,",
    ]
    right = [
        "nagu teada, Läti pealinn on suur linn",
        "ja Soome pealinn jääb meist ainult",
        "kahe tunni pikkuse sõidu kaugusele.",
    ]
    text = ["\t\t".join(row) for row in zip(left, right, strict=True)]
    reading = read(
        tmp_path,
        [*text, *CAPITALS[:4], "2. Mis on Läti pealinn, kui uskuda seda, mida tekst meile räägib?", *CAPITALS[5:]],
    )
    assert contexts(reading) == [" ".join(left + right)] * 3


def test_a_text_that_no_question_speaks_of_is_kept_and_doubted(tmp_path):
    note = "Kõik arvud on ümardatud ning kehtivad möödunud aasta alguse seisuga."
    reading = read(tmp_path, [*CAPITALS[:4], "", note, "", *CAPITALS[4:]], key=KEY)
    assert (contexts(reading), codes(reading)) == (["", note, note], [[], ["passage"], ["passage"]])


def test_a_task_may_go_back_to_the_text_of_the_one_before(tmp_path):
    table = ["Väide\t\t\tÕige\tVale", "4. Tallinn on mere ääres.", "5. Riia on väike linn."]
    paper = ["*Task 1. Read and choose.", *TEXT, "", *CAPITALS, "*Task 2. Read the text again. True or false?", *table]
    reading = read(tmp_path, paper, key="1,B\n2,A\n3,C\n4,õige\n5,vale\n")
    assert (contexts(reading), codes(reading)[3:]) == ([" ".join(TEXT)] * 5, [["passage"]] * 2)


def test_a_short_text_under_a_large_title_after_an_open_question(tmp_path):
    paper = ["1. Miks on pealinnad sageli mere ääres?", "", "", TEXT[1], "", *CAPITALS[4:]]
    reading = read(tmp_path, paper, key=KEY, draw=lambda page: write(page, 50, 132, "Linnad", size=14, font="hebo"))
    assert contexts(reading) == [f"Linnad {TEXT[1]}"] * 2


def test_a_tasks_one_paragraph_of_facts_is_its_passage(tmp_path):
    assert contexts(read(tmp_path, ["*Ülesanne 1", TEXT[0], *CAPITALS], key=KEY)) == [TEXT[0]] * 3


def test_a_short_passage_that_names_its_questions_last(tmp_path):
    text = "Kolm linna asuvad mere ääres ja on pealinnad. Vaata nüüd 2–3."
    assert contexts(read(tmp_path, [*CAPITALS[:4], "", text, "", *CAPITALS[4:]], key=KEY)) == ["", text, text]


def test_statements_about_the_passage_of_the_questions_before_them(tmp_path):
    table = [
        "*4. Otsusta, kas väide on õige või vale.",
        "Väide\t\tÕige\tVale",
        "a) Tallinn on kuulus.",
        "b) Daugava on suurim.",
    ]
    reading = read(tmp_path, ["*Tekst küsimustele 1–3", *TEXT, "", *CAPITALS, *table])
    assert (contexts(reading)[3:], codes(reading)[3:]) == ([" ".join(TEXT)] * 2, [["passage"]] * 2)


def test_a_paragraph_that_nothing_took_is_offered_to_the_questions_under_it(tmp_path):
    reading = read(tmp_path, CAPITALS[:4], [*TEXT[:2], "", "17) Vaata ka lisa.", "", *CAPITALS[4:]], key=KEY)
    assert (contexts(reading), codes(reading)) == (["", *[" ".join(TEXT[:2])] * 2], [[], ["passage"], ["passage"]])


def test_a_text_whose_second_column_opens_with_a_name(tmp_path):
    left = [
        "Kõige vanem neist linnadest on kindlasti",
        "see, mille vanalinn on kuulus ja kus",
        "iga suvi käib palju külalisi just",
    ]
    right = [
        "Soomest, sest laevaga saab sinna kahe",
        "tunniga. Teised kaks linna on palju",
        "nooremad ja ka natuke suuremad.",
    ]
    text = [f"{a}\t\t{b}" for a, b in zip(left, right, strict=True)]
    reading = read(
        tmp_path,
        [
            "*Ülesanne 1. Loe tekst läbi ja vali õige vastus, tõmmates selle tähele ringi ümber.",
            "",
            *text,
            "",
            "",
            *CAPITALS,
        ],
        key=KEY,
    )
    assert contexts(reading) == [" ".join(left + right)] * 3


def test_two_numbers_in_a_passage_are_no_range_of_questions(tmp_path):
    text = "Esimeses reas on liige 1 ja liige 7 ning nende vahel on kõik teised."
    assert contexts(read(tmp_path, ["*Tekst küsimustele 1–3", "", text, "", *CAPITALS], key=KEY)) == [text] * 3


CASE = ["Õde Liisa töötab haiglas ja hooldab seal vana meest, kellel on suhkruhaigus ning", "vasakul jalal sügav haav."]


def test_a_text_between_the_first_pages_advice_and_its_questions(tmp_path):
    advice = ["Vali igale küsimusele üks vastus ja märgi vastus lehele.", "Iga õige vastus annab ühe punkti.", ""]
    reading = read(tmp_path, [*advice, *CASE, "", *CAPITALS])
    assert contexts(reading) == [" ".join(CASE)] * 3
    assert all("passage" in own for own in codes(reading))


def test_an_unknown_header_does_not_part_questions_from_their_text(tmp_path):
    path = make_pdf(tmp_path / "paper.pdf", ["Loe teksti.", "", *CASE, "", *CAPITALS[:8]], CAPITALS[8:])
    with pymupdf.open(path) as document:
        write(document[0], 50, 30, "Koht: ____")
        write(document[1], 50, 45, "Õendus I")
        document.saveIncr()
    assert contexts(read_paper(path).reading()) == [" ".join(CASE)] * 3


def test_the_titles_of_texts_that_each_open_a_page_are_no_headers(tmp_path):
    texts = [f"{name} elab väikeses linnas ja käib igal hommikul jala tööle." for name in ("Mari", "Jüri", "Kati")]
    pages = [[f"*Tekst {at + 1}", "", text, "", *CAPITALS[4 * at : 4 * at + 4]] for at, text in enumerate(texts)]
    assert contexts(read(tmp_path, *pages)) == texts


def test_a_sentence_and_its_picture_above_the_number(tmp_path):
    paper = [*CAPITALS[:4], "", "Siin on näha, kuhu Mari sõitis.", *[""] * 5, *CAPITALS[4:]]
    reading = read(tmp_path, paper, draw=lambda page: page.draw_oval((100, 195, 200, 250)))
    assert ["picture" in own for own in codes(reading)] == [False, True, False]


def test_a_stem_with_its_own_gapped_text_needs_no_other(tmp_path):
    stem = ["1. Bamboo grows fast. ______ it is cut often.", "", "Which choice completes the text?"]
    paper = make_pdf(tmp_path / "paper.pdf", [*stem, *CAPITALS[1:]])
    assert "passage" not in codes(read_paper(paper, lang="en").reading())[0]


def test_the_covers_last_rule_is_no_passage(tmp_path):
    cover = [
        "*Eksam",
        "",
        "1. Kirjuta nimi.",
        "",
        "Kui oled vastuse leidnud, värvi sellele vastav ring korralikult mustaks.",
    ]
    reading = read(tmp_path, cover, ["*I osa", *CAPITALS], key=KEY)
    assert (contexts(reading), codes(reading)) == ([""] * 3, [[]] * 3)


def test_two_numbers_before_the_word_for_questions_announce_their_text(tmp_path):
    lead = ["*2. ve 3. soruları aşağıdaki bilgilere göre", "*cevaplayınız.", *CASE, ""]
    first, rest = ([f"*{x}" if x[0].isdigit() else x for x in own] for own in (CAPITALS[:4], CAPITALS[4:]))
    reading = read_paper(make_pdf(tmp_path / "paper.pdf", [*first, "", *lead], rest), lang="tr").reading()
    assert contexts(reading) == ["", *[" ".join(CASE)] * 2]


def test_a_question_that_quotes_the_text_is_about_it(tmp_path):
    rest = [line for n in range(3, 15) for line in (f"{n}. Palju on {n} + 1?", "A) 5\tB) 6")]
    quoting = ["2. Mis liiki on “ning” siin?", "A) asesõna\tB) side"]
    reading = read(
        tmp_path, ["Loe teksti.", "", *CASE, "", "1. Kus Liisa töötab?", "A) haiglas\tB) poes", *quoting, *rest]
    )
    assert contexts(reading)[:3] == [*[" ".join(CASE)] * 2, ""]
