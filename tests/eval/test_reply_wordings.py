"""Model-written replies that give their answer in other words than the item's, or amid other things."""

import pytest

from estdata.release.kit.scoring import score_reply

TOWNS = ["Tallinn", "Tartu", "Pärnu", "Narva"]
WRITERS = ["A. H. Tammsaare", "Oskar Luts", "Eduard Vilde"]
LAKES = ["Peipsi järv", "Võrtsjärv", "Ülemiste järv"]
CELL = ["mitokonder", "hapnik", "Marss", "happeline"]
FORMS = ["kool", "koolis", "koolist"]
VERDICTS = ["Õige", "Vale"]


@pytest.mark.parametrize(
    ("options", "reply", "expected"),
    [
        (TOWNS, "Ülikool asub Tartus.", 1),
        (TOWNS, "Suvepealinnaks nimetatakse Pärnut.", 2),
        (TOWNS, "Laulupidu peetakse Tallinnas, mitte Tartus.", 0),
        (TOWNS, "Kuigi Tallinn on suurem, asub vanim ülikool Tartus (B).", 1),
        (TOWNS, "Kas Tartus või Narvas.", None),
        (TOWNS, "See ei ole Tartus.", None),
        (TOWNS, "See asub Tallinnast lõunas, Raplas.", None),
        (TOWNS, "Vastus: Tartumaal", None),
        (CELL, "See toimub mitokondris.", 0),
        (CELL, "Vaja on hapnikku.", 1),
        (CELL, "Kulgur töötab Marsil.", 2),
        (CELL, "Lahus muutub happeliseks.", 3),
        (FORMS, "Lünka sobib kooliga.", None),
        (WRITERS, "Vastus: Luts", 1),
        (WRITERS, "Autor on Anton Hansen Tammsaare.", 0),
        (WRITERS, "Autor on Karl Luts.", None),
        (["Oskar Luts", "Karl Luts"], "Vastus: Luts", None),
        (LAKES, "Vastus: Peipsi", 0),
        (LAKES, "Vesi tuleb Ülemiste järvest.", 2),
        (LAKES, "Vastus: järv", None),
        (VERDICTS, "The statement is false.", 1),
        (VERDICTS, "Vastus: tõene", 0),
        (VERDICTS, "The statement is not true.", None),
        (["2,5 m/s", "25 m/s"], "Vastus: 2.5 m/s", 0),
        (["H₂O", "CO₂"], "Vastus: H2O", 0),
        (["10²", "10³"], "Vastus: 102", None),
        (["10%", "20%"], "Vastus: 20 %", 1),
        (["hea", "halb"], "**Liik:** halb\n\nAlgus on hea, lõpp mitte.", 1),
        (TOWNS, "Paljud arvavad, et vastus on A, kuid tegelikult on õige vastus B.", 1),
        (TOWNS, "Vastus: B\n\nOota, mõtlen uuesti. Seega hoopis A.", 0),
        (TOWNS, "Vastus: B\n\nTegelikult sobib A ainult siis, kui küsitakse pealinna.", 1),
        (TOWNS, "Oikea vastaus on C, ei A.", 2),
    ],
)
def test_an_option_in_other_words(options, reply, expected):
    assert score_reply({"kind": "choice", "options": options, "answer": 0}, reply).parsed == expected


@pytest.mark.parametrize(
    "reply",
    [
        "Vastus: väikese tuba\n\nVabandust, õige vorm on: väikeses toas",
        "Vastus: väikeses toas\n\nTegelikult on õige ka väikses tuas.",
        "Vastus: väikeses toas\nFraas: uus maja\nVorm: ainsuse omastav\nVastus: uue maja",
        "Vastus: väikeses toas ~ väikses toas",
        "Ainsuse seesütlevas käändes on see fraas väikeses toas.",
        "Fraas: väike tuba\nVorm: ainsus seesütlev\nKäänatud fraas: väikeses toas",
        "Omastav: väikese toa\nSeesütlev: väikeses toas\nSeestütlev: väikesest toast",
        "**Samm 1.** Omastav: väikese toa\n**Samm 2.** Lisame -s: väikeses toas",
        "1. Omastav: väikese toa\n2. Lisa lõpp -s: väikeses toas",
        "Leiame omastava: väikese toa. Seejärel lisame lõpu ja saame väikeses toas.",
        "Mitmuses oleks „väikestes tubades“, ainsuses aga **väikeses toas**.",
        r"$\text{väikeses toas}$",
        r"\boxed{väikeses\ toas}",
    ],
)
def test_a_phrase_among_other_forms(reply):
    item = {"kind": "declension", "phrase": "väike tuba", "case": "seesütlev", "number": "ainsus", "answers": ["x"]}
    assert score_reply(item, reply).parsed == "väikeses toas"


@pytest.mark.parametrize(
    "reply",
    [
        "See on tegusõna **jooksma** (da-infinitiiv: *joosta*).",
        "Kõige paremini sobib verb „jooksma“.",
        "Tegevus, kus liigutakse kiiresti, on jooksmine. Algvormis: **jooksma**",
        "Selle kohta kasutatakse sõna **jooksma**; aeglasem on *sörkima*.",
        "Kiirustama või ruttama on **jooksma**.",
    ],
)
def test_a_word_among_other_words(reply):
    assert score_reply({"kind": "words", "definitions": ["ruttu liikuma"], "answers": ["x"]}, reply).parsed == "jooksma"


WRONG, RIGHT = "Õpin eesti keel. See on raske.", "Õpin eesti keelt. See on raske."


@pytest.mark.parametrize(
    ("reply", "parsed"),
    [
        (f"Verb „õppima“ nõuab osastavat (mida?). Seega: {RIGHT}", RIGHT),
        (f'See lause peaks olema hoopis "{RIGHT}"', RIGHT),
        (f"Tekstis „{WRONG}“ on viga, kirjuta „{RIGHT}“", RIGHT),
        ("Vastus:\nÕpin eesti keelt.\nSee on raske.", RIGHT),
        ("Tekstis ei ole vigu.", WRONG),
        (
            "Vastus: Ma õpin praegu eesti keelt ja see on üsna raske.",
            "Ma õpin praegu eesti keelt ja see on üsna raske.",
        ),
    ],
)
def test_a_correction_amid_talk(reply, parsed):
    assert score_reply({"kind": "grammar", "text": WRONG, "answers": ["x"]}, reply).parsed == parsed


@pytest.mark.parametrize(
    "reply",
    [
        "Tiivistelmä: {}",
        "Lühidalt: {}",
        "Uudise sisu lühidalt:\n\n{}",
        "{}\n\n---\n*Allikas: raadio*",
        "Loo võib kokku võtta nii: {}",
        "Selge! Siin on kokkuvõte.\n\n{}",
        "{}\n\nKas saan veel millegagi aidata?",
    ],
)
def test_a_summary_amid_talk(reply):
    summary = "Minister: eelarve on valmis."
    assert score_reply({"kind": "summary", "answers": ["x"]}, reply.format(summary)).parsed == summary


@pytest.mark.parametrize(
    "reply",
    [
        "Kõnelejad:\n- Mari Tamm\n- Jaan Kask\n\nMainitakse, kuid ei kõnele:\n- Peeter Pauk",
        "Kõnelejad (mainitud isikuteta):\n- Mari Tamm\n- Jaan Kask",
        '{"kõnelejad": ["Mari Tamm", "Jaan Kask"], "mainitud": ["Peeter Pauk"]}',
        '["Mari Tamm", "Jaan Kask", "Tundmatu kõneleja"]',
        '["saatejuht Mari Tamm", "Dr. Jaan Kask"]',
        '["Mari Tamm"; "Jaan Kask"]',
        '[{"eesnimi": "Mari", "perekonnanimi": "Tamm"}, {"eesnimi": "Jaan", "perekonnanimi": "Kask"}]',
        "Saate juht on Mari Tamm. Tema külaline on Eesti Panga president Jaan Kask.",
        "1. **Mari Tamm**\n   - Roll: saatejuht\n2. **Jaan Kask**\n   - Roll: Eesti Panga president",
        "In this transcript, Mari Tamm interviews Jaan Kask.",
        "1. Kaitseminister Mari Tamm\n2. Politoloog Jaan Kask",
        "**Saatejuht:** Mari Tamm\n\n**Külalised:**\n- Jaan Kask",
    ],
)
def test_speakers_are_told_from_roles_and_from_other_people(reply):
    assert score_reply({"kind": "speakers", "names": ["x"]}, reply).parsed == ["Mari Tamm", "Jaan Kask"]


def test_a_listed_name_keeps_its_small_words():
    names = ["Juan del Campo Perez", "van der Berg", "Abdel Karim el-Amin"]
    assert score_reply({"kind": "speakers", "names": names}, str(names)).parsed == names
