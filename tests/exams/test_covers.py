"""A booklet's cover: its rules, headings, example and boxes are no part of any question."""

from estdata.exams.read import read_paper
from tests.exams.test_booklets import TEXT, contexts
from tests.exams.test_more_layouts import CITIES
from tests.exams.test_task_forms import KEY, STEMS, asked, chosen
from tests.support.pages import CAPITALS, make_pdf, read, write


def test_a_titled_text_after_the_cover_and_its_advice_is_a_passage(tmp_path):
    cover = ["*Eksam", "Eksamis on 3 küsimust. Iga küsimuse õige vastus annab punkti.", "Vastus kirjuta lehele."]
    reading = read(tmp_path, cover, ["Kirjuta ainult õige vastuse täht.", "", "*Linnad", *TEXT, "", *CAPITALS], key=KEY)
    assert contexts(reading) == [" ".join(["Linnad", *TEXT])] * 3


def test_a_covers_numbered_rules_are_no_task(tmp_path):
    cover = ["*1 Üldine teave", "Abivahendeid kasutada ei tohi ja aega on kolm tundi.", "*2 Vastamine", "Ole hoolas."]
    table = ["\t\t\tÕige\tVale", "1.1 Tallinn on mere ääres.\t\t\t☐\t☐", "1.2 Riia on väike linn.\t\t\t☐\t☐"]
    paper = ["*Tekst ülesannetele 1–2", *TEXT, "", "*1 Otsusta, kas väide on õige.", *table, "*2 Mis on Läti pealinn?"]
    reading = read(tmp_path, cover, [*paper, *CAPITALS[5:8]])
    assert contexts(reading) == [" ".join(TEXT)] * 3


def test_a_row_of_the_covers_table_announces_no_passage(tmp_path):
    cover = [
        "*Osa\tÜlesandeid\tAeg",
        "",
        "Loe tekst\t4\t22 minutit",
        "",
        "Ära alusta tööd enne, kui õpetaja seda lubab!",
    ]
    assert contexts(read(tmp_path, cover, CAPITALS, key=KEY)) == [""] * 3


def test_the_markers_margin_may_be_ruled_in_pieces_and_narrower_than_the_cover(tmp_path):
    def margin(page):
        page = page.parent[1]
        for at in range(3):
            page.draw_line((500, 80 + 200 * at), (500, 280 + 200 * at))
            write(page, 520, 108 + 64 * at, str(at + 1), size=8)

    cover = [f"{TEXT[0]} Veeru täidab hindaja."]
    reading = read(tmp_path, cover, [*CAPITALS, "", "*Lisa", *TEXT, *TEXT], key=KEY, draw=margin)
    assert (asked(reading), chosen(reading)) == (STEMS, CITIES)


def test_a_numbered_rule_names_no_range_of_questions(tmp_path):
    rules = [
        "1. Et testi 3 küsimust lahendada, on aega tund.",
        "2. Kirjuta oma nimi iga lehe ülemisse paremasse nurka.",
    ]
    assert contexts(read(tmp_path, [*rules, "", *CAPITALS], key=KEY)) == [""] * 3


def test_the_covers_example_is_no_question(tmp_path):
    cover = ["*Näide", "Küsimuste vihikus on:", "23. Mis on Rootsi pealinn?", *CAPITALS[1:4], "Õige vastus on B."]
    assert asked(read(tmp_path, cover, CAPITALS, key=KEY)) == STEMS


def test_boxes_for_the_candidates_code_are_no_options(tmp_path):
    reading = read(tmp_path, ["*3. KLASS\t\t☐☐☐☐☐☐ – ☐☐☐☐", "", "*1. osa", *CAPITALS], key=KEY)
    assert (asked(reading), chosen(reading)) == (STEMS, CITIES)


def test_what_is_left_of_the_cover_is_no_passage(tmp_path):
    cover = [
        "*Osa\tKüsimusi",
        "*Loe tekst",
        "Lugemine ja sõnavara\t4",
        "Grammatika ja õigekiri\t6",
        "*ÄRA ALUSTA ENNE MÄRGUANNET",
    ]
    assert contexts(read(tmp_path, cover, CAPITALS, key=KEY)) == [""] * 3


def test_a_covers_two_numbered_headings_are_no_tasks(tmp_path):
    def headings(page):
        write(page, 50, 100, "1 Üldine teave", 14, "hebo")
        write(page, 50, 164, "2 Vastamise reeglid", 14, "hebo")

    cover = ["", "• Aega on kolm tundi.", "• Abivahendeid pole.", "", "", "• Kirjuta selgelt."]
    paper = read_paper(make_pdf(tmp_path / "paper.pdf", cover, CAPITALS, draw=headings))
    assert [(draft.task, draft.question) for draft in paper.drafts] == [(None, stem) for stem in STEMS]


def test_a_passage_that_begins_under_the_covers_rules(tmp_path):
    cover = ["1. Kirjuta selgelt.", "2. Ära kiirusta.", "", "*Tekst küsimustele 1–3", *TEXT, TEXT[0]]
    assert all(TEXT[1] in context for context in contexts(read(tmp_path, cover, [TEXT[2], "", *CAPITALS], key=KEY)))


def test_numbered_rules_that_the_candidate_is_told_to_read_are_no_passage(tmp_path):
    rule = "Hoia laual ainult pastakat ja isikut tõendavat dokumenti ning lülita telefon välja enne, kui"
    rules = [
        line
        for n in range(1, 6)
        for line in (f"{n}. {rule}", "komisjon on Eesti pealinna ja Läti pealinna kella võrrelnud.")
    ]
    cover = ["*Loe see tekst hoolikalt läbi:", *rules, "Vastuse leht anna lõpuks ära."]
    reading = read(tmp_path, cover, CAPITALS)
    assert [candidate.content.context for candidate in reading.candidates] == [None] * 3
