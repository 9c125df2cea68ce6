# Estonian prompts, model-written. A base model sees `body` and `cue`; a chat model sees `instruction`, `body` and how
# to reply. $name stands for an item's field.
answer: "Vastus:"
passage: "Tekst: $context"
reply_by_letter: 'Vasta kujul "Vastus: X", kus X on üks tähtedest $letters.'
reply_by_text: 'Vasta kujul "Vastus: X", kus X on valitud variandi täpne tekst.'
several_true: Õigeid variante võib olla mitu; nimeta neist üks.
numbers: {ainsus: ainsuse, mitmus: mitmuse}

choice:
  - instruction: Vasta valikvastustega küsimusele.
    body: "Küsimus: $question"
    options: "Vastusevariandid:"
    cue: "Vastus:"
  - instruction: Loe ülesanne läbi ja vali õige variant.
    body: "Ülesanne: $question"
    options: "Variandid:"
    cue: "Õige vastus:"
  - instruction: Milline järgmistest variantidest on õige?
    body: "$question"
    options: ""
    cue: "Vastus:"
  - instruction: Sa lahendad testi. Leia kõige sobivam vastus.
    body: "Testi küsimus: $question"
    options: "Valikud:"
    cue: "Sobivaim vastus:"
  - instruction: Palun aita mul sellele küsimusele õige vastus leida.
    body: "Küsiti nii: $question"
    options: "Pakuti neid vastuseid:"
    cue: "Õige vastus on"

classification:
  - instruction: Määra teksti liik.
    body: "Tekst: $text"
    options: "Võimalikud liigid:"
    cue: "Liik:"
  - instruction: Loe tekst läbi ja vali sellele sobiv märgend.
    body: "Loetav tekst: $text"
    options: "Märgendid:"
    cue: "Sobiv märgend:"
  - instruction: Millisesse kategooriasse see tekst kuulub?
    body: "$text"
    options: "Kategooriad:"
    cue: "Kategooria:"
  - instruction: Sa liigitad tekste. Leia järgmisele tekstile kõige sobivam klass.
    body: "Liigitatav tekst: $text"
    options: "Klassid:"
    cue: "Klass:"
  - instruction: Palun aita mul otsustada, milline variant seda teksti kõige paremini kirjeldab.
    body: "Kirjutati nii: $text"
    options: "Variandid:"
    cue: "Seda teksti kirjeldab kõige paremini"

declension:
  - instruction: Pane fraas nõutud arvu ja käändesse.
    body: "Fraas: $phrase\nVorm: $number $case"
    cue: "Käänatud fraas:"
    reply: 'Vasta kujul "Vastus: X", kus X on käänatud fraas.'
words:
  - instruction: Leia eestikeelne sõna, mida see seletus kirjeldab.
    body: "Seletus: $definitions"
    cue: "Sõna:"
    reply: 'Vasta kujul "Vastus: X", kus X on üks sõna või väljend algvormis.'
span:
  - instruction: Vasta küsimusele teksti põhjal.
    body: "Küsimus: $question"
    cue: "Vastus:"
    reply: 'Vasta kujul "Vastus: X", kus X on võimalikult lühike sõnasõnaline katkend tekstist.'
grammar:
  - instruction: Paranda teksti keelevead. Muuda nii vähe kui võimalik; kui vigu ei ole, korda teksti muutmata.
    body: "Algne tekst: $text"
    cue: "Parandatud tekst:"
    reply: 'Vasta kujul "Vastus: X", kus X on kogu parandatud tekst. Selgitusi ära lisa.'
speakers:
  - instruction: Leia saate üleskirjutusest kõigi kõnelejate täisnimed. Ära nimeta neid, kellest ainult räägitakse.
    body: "Üleskirjutus: $text"
    cue: "Kõnelejad:"
    reply: 'Vasta kujul "Vastus: X", kus X on nimetavas käändes nimede loend JSON-vormingus.'
summary:
  - instruction: Kirjuta uudisloost eesti keeles paarilauseline kokkuvõte.
    body: "Uudislugu: $text"
    cue: "Kokkuvõte:"
    reply: 'Vasta kujul "Vastus: X", kus X on kokkuvõte.'
headline:
  - instruction: Kirjuta uudisloole eestikeelne pealkiri.
    body: "Uudislugu: $text"
    cue: "Pealkiri:"
    reply: 'Vasta kujul "Vastus: X", kus X on üks pealkiri.'
description:
  - instruction: Kirjuta uudisloole eesti keeles ühelauseline lühikirjeldus.
    body: "Uudislugu: $text"
    cue: "Lühikirjeldus:"
    reply: 'Vasta kujul "Vastus: X", kus X on lühikirjeldus.'
