"""Model-written replies, in the ways that chat models write them, each with what should be read out of it."""

import pytest

from estdata.release.kit.scoring import score_reply

ISLANDS = ["Naissaarel", "Abrukal", "Aegnal", "Muhus"]
MEANS_B = r"""
**Lõppvastus:** B
{"reasoning": "A ja C on põhjas", "option": "B"}
Õigeks osutub teine variant.
Alguses arvasin, et A, aga see ei ole õige. Pigem B.
B – Abrukal. Muhus (D) on teistsugune loodus.
- A) Naissaarel – liiga põhjas ❌\n- B) Abrukal – Saaremaa lähedal ✅\n- C) Aegnal – Tallinna lahes ❌
Vastus: B.
Vastus:B
VASTUS: B
Vastus : b)
Vastus - B
Vastus = (B)
Vastus: [B]
Vastus: {B}
Vastus: „B“
"Vastus: B"
**Vastus: B**
**Vastus**: **B**
*Vastus:* _B_
Vastus: `B`
### Vastus\nB
## Vastus:\n\n**B) Abrukal**
> Vastus: B
```\nVastus: B\n```
Vastus: В
Vastus：B
Vastus: B ✅
✅ Vastus: B<|im_end|>
Vastus: B: Abrukal
Vastus: B. Abrukal
Vastus: B (Abrukal)
Vastus: B – Abrukal
Vastus: Abrukal (B)
Vastus: variant B
Vastus: Arvan, et B
Vastus: arvatavasti b
Vastus: B, sest A on Tallinna lahes.
Vastus: B, mitte A.
Vastus: B (mitte C ega D)
Vastus: mitte A, vaid B
Vastus: B. A ja C on valed.
Vastus: B. Naissaarel seda pole.
Vastus: B, kuigi ka C võiks sobida.
Vastus: B\n\nSelgitus: vastus A on vale, vastus C samuti.
Vastus: B\nVale vastus: C
Vastus: B\n\nMiks teised ei sobi:\nA) Naissaarel – liiga kaugel\nC) Aegnal – liiga väike
Vastus: B\n\nSee vastus on õige, sest A ei sobi.
Vastus: B\nVastus: B
Vastus: B\n\nKüsimus: Kus veel?\nA) siin\nB) seal\nVastus: A
Vastan kujul "Vastus: X".\nVastus: B
Vastus: B\n(kujul "Vastus: X", nagu palutud)
Vastus: A\nOot, see on vale. Õige vastus on B.
Vastus: A. Ei, tegelikult vastus: B
Vastus: A\n\nParandan: vastus on hoopis B.
Vastus: B-variant
Vastus: B-Abrukal
Vastus: B\n\nA) Naissaarel\nB) Abrukal\nC) Aegnal
Kuigi A tundub loogiline, on õige B.
A. Vale\nB. Õige\nC. Vale
Vastus: Abrukall
Vastus: abrukal.
Vastus: Abrukal, sest see on Saaremaa lähedal.
Vastus on B.
Vastus on: B
Vastus on variant b.
Vastuseks on B.
Õige vastus on B) Abrukal.
Õige vastus on **B**, mitte A.
Õige vastus on „Abrukal“.
Õige vastusevariant on B.
Õige variant: B
Õige on (B), mitte (A) ega (D).
Minu vastus oleks B.
Minu valik on B.
Valin B.
Valin variandi B, sest A ei sobi.
Ma arvan, et B.
Ma ei ole kindel, aga pakun B.
Ma ei tea täpselt, aga B.
B on õige.
B on õige vastus, A on vale.
A ei sobi. C ei sobi. Seega B.
A ja C on valed, D samuti. Õige on B.
Variant B
Variant B on õige.
B
b
B.
B)
(B)
**B**
B) Abrukal
B. Abrukal
B: Abrukal
- B) Abrukal
b) abrukal
B\n\nAbruka asub Saaremaa lõunarannikul, erinevalt Aegnast.
B) Abrukal\n\nSelgitus: Naissaarel ja Aegnal sellist metsa ei kasva.
B, sest Aegnal on teistsugune mets.
Abrukal
Abrukal.
See asub Abrukal.
See asub **Abrukal**, Naissaarel ja Aegnal on okasmets.
See ei ole Naissaarel, vaid Abrukal.
Muidugi! Abrukal.
Mõtleme. Naissaarel on männid, Aegnal samuti.\n\nB
A) Naissaarel – vale\nB) Abrukal – õige\nC) Aegnal – vale\nD) Muhus – vale
A) Naissaarel ❌\nB) Abrukal ✅\nC) Aegnal ❌
A) Naissaarel\nB) Abrukal\nC) Aegnal\nD) Muhus\n\nVastus: B
A) Naissaarel\n**B) Abrukal**\nC) Aegnal\nD) Muhus
The answer is B.
The correct answer is (B) Abrukal.
The answer is **B**. A is wrong.
Final Answer: B
Answer: I think B.
A good guess would be B.
I would choose option B.
The final answer is $\boxed{B}$
\[ \boxed{\text{B}} \]
Vastus: $B$
<answer>B</answer>
<vastus>\nB\n</vastus>
{"vastus": "B"}
```json\n{"selgitus": "A ei sobi", "answer": "B"}\n```
<think>Mõtlen.\n\nVeel.</think>B
<thinking>Vastus: A</thinking>\n\nVastus: B
[THINK]Vastus: A[/THINK]Vastus: B
Kas A? Ei, vist mitte. Vastus: C?</think>\n\nB
<|channel|>analysis<|message|>Maybe A<|end|><|start|>assistant<|channel|>final<|message|>Vastus: B
"""
MEANS_NOTHING = r"""
Siin võiks olla ka mõni teine variant.
Vastus: A või B
Vastus: A, B
Vastus: A/B
Vastus: A ja C
Vastus: a või b
Vastus: AB
Vastus: nii A kui C
Vastus: N/A
Vastus:\nA\nC
Vaatame variante:\nA) Naissaarel on suur, mis
Vastus: A) Naissaarel või B) Abrukal
Vastus: Naissaarel või Abrukal
Vastus: A (või B)
Vastus: kas A või B
Vastus: A\nVastus: A või B
Vastus: A) Abrukal
Vastus: E
Vastus: X
Vastus:
Vastus: 2
Vastus: Saaremaal
Vastus: Arvatavasti Saaremaal
Vastus: ei tea
Vastus: mitte A
Vastus: ükski neist
Vastus ei ole A.
Kas A või B, raske öelda.
See võib olla Naissaarel või Abrukal.
A) Naissaarel\nB) Abrukal\nC) Aegnal\nD) Muhus
A, B, C, D
Ma ei tea, kas see on Abrukal.
Ausalt öeldes ei oska ma vastata.
As an AI, I cannot answer that.
A question like this is hard.
<think>Vastus: B
<think>Vastus: B</think>
"""


def each(replies):
    return [line.replace("\\n", "\n") for line in replies.strip().split("\n")]


def chosen(reply, options=ISLANDS, by_text=False):
    return score_reply({"kind": "choice", "options": options, "answer": 0}, reply, by_text).parsed


@pytest.mark.parametrize("reply", each(MEANS_B))
def test_a_choice_is_read(reply):
    assert chosen(reply) == 1


@pytest.mark.parametrize("reply", each(MEANS_NOTHING))
def test_no_choice_is_made_up(reply):
    assert chosen(reply) is None


WRITERS = ["Oskar Luts", "Eduard Vilde", "A. H. Tammsaare"]
MANY = [f"valik {n}" for n in range(1, 16)]


@pytest.mark.parametrize(
    ("options", "reply", "expected"),
    [
        (WRITERS, "Vastus: A. H. Tammsaare", 2),
        (WRITERS, "Selle kirjutas A. H. Tammsaare.", 2),
        (WRITERS, "Vastus: C) A. H. Tammsaare", 2),
        (WRITERS, "Vastus: A. H. Tamsaare", 2),
        (["C-vitamiin", "D-vitamiin", "A-vitamiin"], "Vastus: A-vitamiin", 2),
        (["C-vitamiin", "D-vitamiin", "A-vitamiin"], "Vastus: B) D-vitamiin", 1),
        (["vitamiin C", "vitamiin D", "vitamiin A"], "See on vitamiin A.", 2),
        (["1918", "1920", "1940"], "Vastus: 1920", 1),
        (["1918", "1920", "1940"], "Vastus: 1919", None),
        (["1918", "1920", "1940"], "See juhtus 1920. aastal.", 1),
        (["3", "-3", "3,5", "35"], "Vastus: -3", 1),
        (["3", "-3", "3,5", "35"], "Vastus: −3", 1),
        (["3", "-3", "3,5", "35"], "Vastus on 3,5.", 2),
        (["3", "4"], "Vastus: 3,5", None),
        (["0 °C", "100 °C", "50 °C"], "Vesi keeb 100 °C juures.", 1),
        (["CO", "Co", "C2"], "Vastus: Co", 1),
        (["Karl XI", "Karl XII"], "Vastus: Karl XIII", None),
        (["Tartu", "Tartu ülikool"], "Vastus: Tartu ülikol", 1),
        (["Tartu", "Tartu ülikool"], "See on Tartu ülikool.", 1),
        (["vesi", "õhk", "nii A kui B", "A ja B"], "Vastus: D) A ja B", 3),
        (["vesi", "õhk", "mitte ükski"], "Vastus: mitte ükski", 2),
        (["ta tuleb", "ta ei tule"], "Vastus: B) ta ei tule", 1),
        (["tuleb", "ei tule"], "Vastus: B (ei tule)", 1),
        (["ja", "aga", "või", "sest"], "Vastus: B, sest lauses on vastandus.", 1),
        (["ja", "aga", "või", "sest"], "Vastus: või", 2),
        (["on", "oli", "oleks"], "Õige vastus on oli.", 1),
        (["on", "oli", "oleks"], "Vastus: on", 0),
        (["Õige", "Vale"], "Vastus: vale", 1),
        (["Õige", "Vale"], "Väide on vale.", 1),
        (["Õige", "Vale"], "Õige vastus on: Vale", 1),
        (["Õige", "Vale"], "Õige vastus on B.", 1),
        (["Õige", "Vale"], "Vastus: B) Vale", 1),
        (["Õige", "Vale"], "Vastus: B (vale)", 1),
        (["Õige", "Vale"], "B) Vale, sest tekstis on teisiti.", 1),
        (["Õige", "Vale"], "Õige on B.", 1),
        (["Õige", "Vale"], "B on õige vastus.", 1),
        (["Jah", "Ei"], "Ei, see pole nii.", 1),
        (["Jah", "Ei"], "Vastus: B. Ei", 1),
        (["Jah", "Ei"], "Ma ei tea.", None),
        (["majast", "majas", "majja"], "Vastus: „majas“", 1),
        (["majast", "majas", "majja"], "Lünka sobib sõna majas.", 1),
        (["Tule, palun!", "Tule palun!"], "Tule palun!", 1),
        (MANY, "I think the answer is J.", 9),
        (MANY, "Vastus: I", 8),
        (MANY, "Vastus: valik 15", 14),
        (MANY, "Vastus: On raske öelda", None),
    ],
)
def test_options_that_look_like_letters_or_like_each_other(options, reply, expected):
    assert chosen(reply, options) == expected


def test_what_was_asked_for_decides_between_a_letter_and_an_option_that_is_one():
    groups = ["0", "A", "B", "AB"]
    assert (chosen("Vastus: A", groups), chosen("Vastus: A", groups, by_text=True)) == (0, 1)
    assert chosen("Vastus: B) A", groups) == 1


FLOWER = {"kind": "declension", "phrase": "kollane lill", "case": "omastav", "number": "ainsus", "answers": ["x"]}


@pytest.mark.parametrize(
    "reply",
    each(r"""
kollase lille
**kollase lille**
Vastus: *kollase lille*.
Vastus: **kollase** **lille**
**Vastus: kollase lille**
Vastus:\nkollase lille
Vastus: "kollase lille" (ainsuse omastav)
Vastus: kollase lille – ainsuse omastav
Vastus: kollase lille, sest see on omastav.
Vastus: kollase  lille 🌻
Vastus: (kelle? mille?) kollase lille
Vastus: kollase lille / kollaste lillede
Vastus: kollane lill → kollase lille
Vastus: ainsuse omastav: kollase lille
Vastus (ainsuse omastav): kollase lille
Vastus: kollast lille\nParandus. Lõplik vastus: kollase lille
Vastus: mille? kollase lille
Väga hea!\nkollase lille
| Kääne | Vorm |\n|---|---|\n| omastav | kollase lille |
Vastus on kollase lille.
Õige vorm on kollase lille.
Õige vorm on: „kollase lille“.
Ainsuse omastav: kollase lille
Ainsuse omastavas käändes:\n\n**kollase lille**
kollane lill -> kollase lille
kollane lill – kollase lille
Fraasi „kollane lill“ ainsuse omastav on „kollase lille“.
Fraas "kollane lill" on ainsuse omastavas käändes "kollase lille".
Sõnapaar **kollane lill** ainsuse omastavas käändes on **kollase lille**.
Muidugi! Siin on vastus:\n\nkollase lille
kollase lille\n\nOmastav vastab küsimusele kelle või mille.
Käänan mõlemad sõnad.\nkollane → kollase\nlill → lille\nKokku: kollase lille
The genitive singular is "kollase lille".
{"answer": "kollase lille"}
\boxed{\text{kollase lille}}
"""),
)
def test_a_phrase_is_read(reply):
    assert score_reply(FLOWER, reply).parsed == "kollase lille"


@pytest.mark.parametrize(
    "reply",
    each(r"""
kallis
kallis.
Vastus: kallis (omadussõna)
Vastus: kallis (ka „kulukas“)
Vastus: kallis, kulukas
Vastus: kallis või kulukas
Vastus: kallis/kulukas
Vastus: kallis; odav on selle vastand
Vastus: kallis. See on tavaline sõna.
Vastus: kallis – palju maksev
Vastus: sõna „kallis“
Vastus: See sõna on kallis.
Vastus:\n1. kallis\n2. kulukas
1. kallis\n2. kulukas
- kallis
Sõna: kallis
Vastus: kallis: hinnaline
Kirjeldus vastab sõnale „kallis“.
Mõtleme natuke.\n\nkallis
See on kallis.
Otsitav sõna on **kallis**, mis tähendab suurt hinda.
Sõna, mis tähendab „palju maksev“, on „kallis“.
Seletusele „palju maksev“ vastab sõna „kallis“.
Sellele seletusele vastab sõna kallis.
Tegemist on sõnaga „kallis“.
Ma arvan, et see on kallis.
„kallis“ on sõna, mis sobib.
**kallis** – palju maksev
Hmm, mõtleme.\nSee on omadussõna.\n\nkallis
The word is "kallis".
"""),
)
def test_a_word_is_read(reply):
    assert score_reply({"kind": "words", "definitions": ["palju maksev"], "answers": ["x"]}, reply).parsed == "kallis"


@pytest.mark.parametrize(
    "reply",
    [
        "Ma ei tea.",
        "Vastus: ei oska öelda",
        "Vastus:",
        "Vastus: seda sõna pole ma küll kunagi kuulnud",
        "...",
        "<think>kallis",
    ],
)
def test_no_word_is_made_up(reply):
    assert score_reply({"kind": "words", "definitions": ["palju maksev"], "answers": ["kallis"]}, reply).parsed is None


@pytest.mark.parametrize(
    "reply",
    each(r"""
Vastus: Ma lähen homme kooli.
Vastus: "Ma lähen homme kooli."
„Ma lähen homme kooli“.
Ma lähen homme **kooli**.
**Ma lähen homme kooli.**
Ma lähen homme ~~kool~~ kooli.
> Ma lähen homme kooli.
```text\nMa lähen homme kooli.\n```
Parandatud lause: Ma lähen homme kooli.
**Parandatud tekst:**\n\nMa lähen homme kooli.
Siin on parandatud tekst. Ma lähen homme kooli. ✅
Ma lähen homme kool.\n↓\nMa lähen homme kooli.
Korrektne: Ma lähen homme kooli.
Õige lause on: „Ma lähen homme kooli.“
Õige oleks "Ma lähen homme kooli."
Muidugi! Siin on parandatud lause:\n\nMa lähen homme kooli.
Lauses on üks viga.\n\nMa lähen homme kooli.
Ma lähen homme kooli.\n\nSelgitus: „kool“ peab olema sisseütlevas. Õige: kooli.
Ma lähen homme kooli. (Parandasin käände.)
Ma lähen homme kooli. Selgitus: vale kääne.
Ma lähen homme kooli.\n\nParandus: kool → kooli
Algne lause: Ma lähen homme kool.\nParandatud lause: Ma lähen homme kooli.
Ma lähen homme kool. → Ma lähen homme kooli.
Here is the corrected sentence: Ma lähen homme kooli.
{"vastus": "Ma l\u00e4hen homme kooli."}
"""),
)
def test_a_correction_is_read(reply):
    row = {"kind": "grammar", "text": "Ma lähen homme kool.", "answers": ["Ma lähen homme kooli."]}
    assert score_reply(row, reply).parsed == "Ma lähen homme kooli."


@pytest.mark.parametrize(
    "sentence",
    [
        "Muidugi, ma tulen homme.",
        "Tere! Kuidas läheb?",
        "Õige vastus on alati lihtne.",
        "Ta ütles: „Tule siia!“",
        "„Tule siia,“ ütles ta.",
        "„Tule siia!“",
        "Minu vastus: ma ei tule.",
        "1. mail on püha (vaba päev).",
        "Ostsin kolm asja:",
        "Ma ei tea.",
    ],
)
@pytest.mark.parametrize("label", ["", "Vastus: ", "<think>Mõtlen.</think>\n"])
def test_a_sentence_that_looks_like_wrapping_is_kept_whole(sentence, label):
    assert (
        score_reply({"kind": "grammar", "text": sentence, "answers": [sentence]}, label + sentence).parsed == sentence
    )


@pytest.mark.parametrize(
    "reply",
    each(r"""
Kokkuvõte: Riigikogu kiitis eelarve heaks.
**Kokkuvõte:**\nRiigikogu kiitis **eelarve** heaks.
## Kokkuvõte\n\nRiigikogu kiitis eelarve heaks.
Siin on uudisloo lühike kokkuvõte:\n\n„Riigikogu kiitis eelarve heaks.“
Vastus: RIIGIKOGU kiitis eelarve heaks
- Riigikogu kiitis\n- eelarve heaks
Riigikogu kiitis eelarve heaks.\n\nKas soovid pikemat kokkuvõtet?
"""),
)
def test_a_summary_is_read(reply):
    assert score_reply({"kind": "summary", "answers": ["Riigikogu kiitis eelarve heaks."]}, reply).score == 1


@pytest.mark.parametrize(
    "reply",
    each(r"""
Vastus: ["Mari-Liis Õun", "Jaan O'Tamm"]
['Mari-Liis Õun', "Jaan O'Tamm"]
['Mari-Liis Õun', 'Jaan O'Tamm']
['Mari-Liis Õun', 'Jaan O\'Tamm']
[„Mari-Liis Õun“, „Jaan O’Tamm“]
[Mari-Liis Õun, Jaan O'Tamm]
[\n  "Mari-Liis Õun",\n  "Jaan O'Tamm",\n]
["Mari-Liis \u00d5un", "Jaan O'Tamm"
```python\nspeakers = ["Mari-Liis Õun", "Jaan O'Tamm"]\n```
Saates [1] räägivad:\n["Mari-Liis Õun", "Jaan O'Tamm"]\nMainitakse ka Peeter Pauku.
{"kõnelejad": ["Mari-Liis Õun", "Jaan O'Tamm"]}
{"S1": "Mari-Liis Õun", "S2": "Jaan O'Tamm"}
[{"kood": "S1", "nimi": "Mari-Liis Õun", "roll": "Saatejuht"}, {"kood": "S2", "nimi": "Jaan O'Tamm"}]
["Mari-Liis Õun (saatejuht)", "Jaan O'Tamm"]
"Mari-Liis Õun", "Jaan O'Tamm"
Mari-Liis Õun, Jaan O'Tamm
("Mari-Liis Õun", "Jaan O'Tamm")
Saatejuht Mari-Liis Õun / Jaan O'Tamm
### Kõnelejad\nMari-Liis Õun\nJaan O'Tamm
Mari-Liis Õun; Jaan O'Tamm.
Mari-Liis Õun\nJaan O'Tamm
Kõnelejad: Mari-Liis Õun ja Jaan O'Tamm
Saates räägivad Mari-Liis Õun ja Jaan O'Tamm.
Kõnelejad on saatejuht Mari-Liis Õun ning minister Jaan O'Tamm.
Siin on kõnelejad:\n\n1. **Mari-Liis Õun** – saatejuht\n2. **Jaan O'Tamm** (Tartu Ülikool)\n\nLoodan, et aitas!
* Mari-Liis Õun, saatejuht\n* Jaan O'Tamm, Tartu Ülikooli professor
• Mari-Liis Õun: Vikerraadio saatejuht\n• Jaan O'Tamm: külaline
S1: Mari-Liis Õun\nS2: Jaan O'Tamm
- Kõneleja 1 – Mari-Liis Õun\n- Kõneleja 2 – Jaan O'Tamm\n- Kõneleja 3 – teadmata
| Kood | Nimi |\n|---|---|\n| S1 | Mari-Liis Õun |\n| S2 | Jaan O'Tamm |
<think>["Peeter Pauk"]</think>["Mari-Liis Õun", "Jaan O'Tamm"]
"""),
)
def test_names_are_read(reply):
    assert score_reply({"kind": "speakers", "names": ["x"]}, reply).parsed == ["Mari-Liis Õun", "Jaan O'Tamm"]


@pytest.mark.parametrize(("reply", "parsed"), [("[]", []), ("Ma ei tea.", None), ("Nimesid ei mainita.", None)])
def test_an_empty_list_is_an_answer_and_a_sentence_is_not(reply, parsed):
    assert score_reply({"kind": "speakers", "names": ["Jaan Tamm"]}, reply).parsed == parsed


BUCKET = {"kind": "words", "definitions": ["puust anum vee kandmiseks"], "answers": ["x"]}
WEATHER = {"kind": "grammar", "text": "Tulen kui ilm on ilusa.", "answers": ["x"]}


@pytest.mark.parametrize(
    ("item", "reply", "parsed"),
    [
        (BUCKET, "Tõenäoliselt on mõeldud sõna „ämber“.", "ämber"),
        (BUCKET, "Sellise anuma kohta öeldakse ämber.", "ämber"),
        (BUCKET, "Ämber on anum, millega vett kantakse.", "Ämber"),
        (BUCKET, "Vastus: X = ämber", "ämber"),
        (FLOWER, "Mõlemad sõnad saavad uue lõpu, seega kollase lille.", "kollase lille"),
        (WEATHER, "Tulen**,** kui ilm on **ilus**.", "Tulen, kui ilm on ilus."),
        (WEATHER, "❌ Tulen kui ilm on ilusa.\n✅ Tulen, kui ilm on ilus.", "Tulen, kui ilm on ilus."),
        (WEATHER, "Tulen, kui ilm on ilus. Lisasin koma.", "Tulen, kui ilm on ilus."),
        (WEATHER, '{"corrected": "Tulen, kui ilm on ilus."}', "Tulen, kui ilm on ilus."),
    ],
)
def test_an_answer_is_told_from_the_talk_around_it(item, reply, parsed):
    assert score_reply(item, reply).parsed == parsed
