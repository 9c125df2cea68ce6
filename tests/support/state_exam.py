"""Papers in the task types of Estonian state exams, each type in several forms. The text is model-written."""

import random
from dataclasses import dataclass

import pymupdf

STYLE = """
body {{margin: 0}}
* {{font-family: {font}; font-size: {size}pt}} p {{margin: {gap}pt 0}}
.head {{margin-top: 12pt}} .in {{margin-left: 22pt}}
table {{border-collapse: collapse; width: 100%; margin: 4pt 0}} td, th {{padding: 2pt 6pt; text-align: left}}
.ruled td, .ruled th {{border: 0.5pt solid black}} .middle td {{vertical-align: middle}}
"""
CHOICES = [
    ("Milline elund pumpab verd?", ["maks", "süda", "kops", "neer"], 1),
    ("Mitu maakonda on Eestis?", ["12", "14", "15", "17"], 2),
    ("Vee valem on", ["H₂O", "CO₂", "NH₃"], 0),
    ("Kes kirjutas „Kevade“?", ["A. H. Tammsaare", "E. Vilde", "A. Kitzberg", "O. Luts"], 3),
]
PASSAGE = (
    "Muuseum on avatud 1. maist kuni 30. septembrini iga päev. Talvel saab näitust vaadata ainult ette teatades. "
    "Pilet maksab viis eurot, lapsed pääsevad sisse tasuta."
)
ON_PASSAGE = [
    ("Millal peab külastusest ette teatama?", ["Suvel.", "Talvel.", "Alati."], 1),
    ("Kes ei pea piletit ostma?", ["Lapsed.", "Õpetajad.", "Turistid."], 0),
]
STATEMENTS = [
    ("Vaal on imetaja.", 0),
    ("Eesti pikim jõgi on Emajõgi, mis saab alguse Peipsi järvest ja suubub pärast pikka teekonda Soome lahte.", 1),
    ("Hapnik on gaas.", 0),
    ("Kuu on planeet.", 1),
]
GAPPED = ["Eile käis Mari koos {} turul.", "Nad ostsid 2 kilo {} ja natuke mett.", "Õhtul {} pere moosi."]
GAP_OPTIONS = [(["ema", "emaga", "emale"], 1), (["õunu", "õunad", "õuntel"], 0), (["keeta", "keeda", "keetis"], 2)]
BANK = ["keetis", "emaga", "sinine", "õunu", "magab"]
LEFT = [("termomeeter", 2), ("baromeeter", 0), ("ampermeeter", 3)]
RIGHT = ["mõõdab õhurõhku", "mõõdab kiirust", "mõõdab temperatuuri", "mõõdab voolutugevust"]


@dataclass
class Expected:
    question: str
    options: list
    answer: int
    context: str = ""


@dataclass
class Task:
    """`key` has each question's number and answer as the key prints them."""

    form: str
    instruction: str
    html: str
    expected: list
    key: list


def table(rows, kind="ruled", head=None):
    cells = "".join(f"<th>{cell}</th>" for cell in head or ())
    body = "".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) + "</tr>" for row in rows)
    return f'<table class="{kind}">{f"<tr>{cells}</tr>" * bool(head)}{body}</table>'


def paragraphs(texts, kind=""):
    return "".join(f'<p class="{kind}">{text}</p>' for text in texts)


def _options(form, options):
    options = [text.replace("₂", "<sub>2</sub>").replace("₃", "<sub>3</sub>") for text in options]
    if form == "ticks":
        return paragraphs((f"☐ {text}" for text in options), "in")
    if form == "boxes after":
        return table([(text, "☐") for text in options], "plain")
    if form == "cells":
        return table([(chr(65 + at), text) for at, text in enumerate(options)])
    labelled = [
        f"{chr(97 + at)}) {text}" if form == "small" else f"{chr(65 + at)}. {text}" for at, text in enumerate(options)
    ]
    return table([labelled], "plain") if form == "row" else paragraphs(labelled, "in")


def _questions(rng, number, questions, context=""):
    form = rng.choice(["stacked", "small", "row", "ticks", "cells", "boxes after"])
    numbering = rng.choice(
        ["{task}.{n}.", "{n}.", "{n})", "{letter})" if form in ("stacked", "ticks", "row") else "{n}."]
    )
    labels = [numbering.format(task=number, n=n, letter=chr(96 + n)) for n in range(1, len(questions) + 1)]
    html = "".join(
        f"<p>{label} {stem}</p>{_options(form, options)}"
        for label, (stem, options, _) in zip(labels, questions, strict=True)
    )
    by_text = form in ("ticks", "boxes after")
    key = [
        (label, options[at] if by_text else chr(65 + at))
        for label, (_, options, at) in zip(labels, questions, strict=True)
    ]
    return f"{form} {numbering}", html, [Expected(*question, context) for question in questions], key


def choice_task(rng, number):
    form, *rest = _questions(rng, number, rng.sample(CHOICES, 3))
    return Task(f"choice {form}", "Vali õige vastus.", *rest)


def single_task(rng, number):
    stem, options, answer = rng.choice(CHOICES)
    form = rng.choice(["stacked", "small", "row"])
    return Task(
        f"single {form}", stem, _options(form, options), [Expected(stem, options, answer)], [("", chr(65 + answer))]
    )


def reading_task(rng, number):
    form, html, *rest = _questions(rng, number, ON_PASSAGE, PASSAGE)
    passage = table([[PASSAGE]]) if rng.random() < 0.3 else f"<p>{PASSAGE}</p>"
    return Task(f"reading {form}", "Loe teksti ja vasta küsimustele.", passage + html, *rest)


def statement_task(rng, number):
    form = rng.choice(
        ["table", "middle", "boxes", "unnumbered", "one cell", "words", "blanks", "ticked words", "lettered"]
    )
    heads = rng.choice([["Õige", "Vale"], ["Tõene", "Väär"], ["JAH", "EI"], ["Õ", "V"], ["Õige", "Vale", "Ei tea"]])
    labels = [f"{chr(96 + n)})" if form == "lettered" else f"{n}." for n in range(1, 5)]
    texts = [f"{label} {text}" for label, (text, _) in zip(labels, STATEMENTS, strict=True)]
    instruction, empty = "Kas väide on õige või vale? Märgi ristiga.", [""] * len(heads)
    if form in ("table", "middle"):
        html = table([(*text.split(" ", 1), *empty) for text in texts], f"ruled {form}", ["", "Väide", *heads])
    elif form in ("one cell", "lettered"):
        html = table([(text, *empty) for text in texts], head=["Väide", *heads])
    elif form == "unnumbered":
        html = table([(text, *empty) for text, _ in STATEMENTS], head=["", *heads])
    elif form == "boxes":
        html = table([(text, *"☐" * len(heads)) for text in texts], "plain", ["", *heads])
    elif form == "words":
        html = table([(text, "&nbsp;/&nbsp;".join(heads).replace("Ei tea", "Ei&nbsp;tea")) for text in texts], "plain")
    elif form == "ticked words":
        html = "".join(
            f'<p>{text}</p><p class="in">{"&emsp;&emsp;".join(f"☐ {h}" for h in heads)}</p>' for text in texts
        )
    else:
        instruction, heads = "Kirjuta lause järele, kas väide on õige (Õ) või vale (V).", ["õige", "vale"]
        html = paragraphs(f"{text} ______" for text in texts)
    short = rng.random() < 0.3 and heads[0][0] in "Õõ"
    key = [(label, "ÕV"[at] if short else heads[at].lower()) for label, (_, at) in zip(labels, STATEMENTS, strict=True)]
    return Task(
        f"statements {form} {heads}", instruction, html, [Expected(text, heads, at) for text, at in STATEMENTS], key
    )


def _gapped(rng):
    shape = rng.choice(
        ["({}) ________", "________ ({})", "({}) ............", "___{}___", "{}) ________", "<b>({})</b> ______"]
    )
    return shape, [sentence.format(shape.format(n)) for n, sentence in enumerate(GAPPED, 1)]


def gap_task(rng, number):
    form = rng.choice(["table", "rows", "row cells", "stacked", "brackets"])
    shape, sentences = _gapped(rng)
    lettered = [
        [f"{'ABC'[at]} {text}" if form == "row cells" else f"{'ABC'[at]}. {text}" for at, text in enumerate(options)]
        for options, _ in GAP_OPTIONS
    ]
    html = f"<p>{' '.join(sentences)}</p>"
    if form == "table":
        html += table([(f"{n}.", *options) for n, (options, _) in enumerate(GAP_OPTIONS, 1)], head=["", *"ABC"])
    elif form == "row cells":
        html += table([(f"{n}.", *row) for n, row in enumerate(lettered, 1)])
    elif form == "rows":
        html += paragraphs(f"{n}. " + "&emsp;&emsp;".join(row) for n, row in enumerate(lettered, 1))
    elif form == "stacked":
        html += "".join(f"<p>({n})</p>" + paragraphs(row, "in") for n, row in enumerate(lettered, 1))
    else:
        gaps = [f"({n}) ______ ({' / '.join(options)})" for n, (options, _) in enumerate(GAP_OPTIONS, 1)]
        html = f"<p>{' '.join(sentence.format(gap) for sentence, gap in zip(GAPPED, gaps, strict=True))}</p>"
    expected = [
        Expected(sentence.format("[BLANK]"), *gap, "Eile käis Mari")
        for sentence, gap in zip(GAPPED, GAP_OPTIONS, strict=True)
    ]
    key = [
        (f"{n}.", options[at] if form == "brackets" else "ABC"[at]) for n, (options, at) in enumerate(GAP_OPTIONS, 1)
    ]
    return Task(f"gaps {form} {shape}", "Loe teksti. Vali igasse lünka sobiv sõna.", html, expected, key)


def bank_task(rng, number):
    form = rng.choice(["lettered", "list", "commas", "cells", "sentences"])
    shape, sentences = _gapped(rng)
    lettered = [f"{chr(65 + at)}. {word}" for at, word in enumerate(BANK)]
    bank = {
        "list": paragraphs(lettered, "in"),
        "commas": table([[", ".join(BANK)]]),
        "cells": table([BANK]),
    }.get(form, table([lettered[:3], [*lettered[3:], ""]]))
    text = f"<p>{' '.join(sentences)}</p>"
    if form == "sentences":
        text = paragraphs(f"{n}. {sentence.format('________')}" for n, sentence in enumerate(GAPPED, 1))
    above = rng.random() < 0.5
    answers = [BANK.index(options[at]) for options, at in GAP_OPTIONS]
    expected = [Expected(sentence.format("[BLANK]"), BANK, at) for sentence, at in zip(GAPPED, answers, strict=True)]
    key = [(f"{n}.", BANK[at] if form in ("commas", "cells") else chr(65 + at)) for n, at in enumerate(answers, 1)]
    html = bank + text if above else text + bank
    return Task(f"bank {form} {shape} {above=}", "Täida lüngad. Kaks sõna jääb üle.", html, expected, key)


def matching_task(rng, number):
    form = rng.choice(["side", "ruled", "four cells", "stacked", "options first", "letters left", "headed"])
    blank = rng.choice(["{} ......", "{} ____", "{}", "☐ {}"])
    names = "ABC" if form == "letters left" else "123"
    left = [blank.format(f"{name}. {text}") for name, (text, _) in zip(names, LEFT, strict=True)]
    labels = "1234" if form == "letters left" else "ABCD"
    right = [f"{label}. {text}" for label, text in zip(labels, RIGHT, strict=True)]
    rows = list(zip([*left, ""], right, strict=True))
    if form == "four cells":
        entries = [(str(n), text) for n, (text, _) in enumerate(LEFT, 1)]
        html = table(
            [(*entry, label, text) for entry, label, text in zip([*entries, ("", "")], labels, RIGHT, strict=True)]
        )
    elif form in ("stacked", "options first"):
        html = "".join([paragraphs(left), paragraphs(right, "in")][:: 1 if form == "stacked" else -1])
    else:
        html = table(
            rows,
            "plain" if form in ("side", "letters left") else "ruled",
            ["Mõõteriist", "Otstarve"] * (form == "headed"),
        )
    key = [(f"{name}.", labels[at]) for name, (_, at) in zip(names, LEFT, strict=True)]
    instruction = "Leia igale mõõteriistale otstarve. Üks jääb üle."
    return Task(f"matching {form} {blank}", instruction, html, [Expected(text, RIGHT, at) for text, at in LEFT], key)


def open_task(rng, number):
    lines = paragraphs(["." * 90] * 2)
    parts = paragraphs([f"a) Nimeta üks põhjus. {'.' * 40}", f"b) Too näide. {'.' * 40}"])
    forms = {
        "lines": lines,
        "parts": parts,
        "table": table([("Soome", "", ""), ("Läti", "", "")], head=["Riik", "Pealinn", "Keel"]),
    }
    form = rng.choice(list(forms))
    return Task(f"open {form}", "Kirjuta, mida tead Eesti naabritest.", forms[form], [], [])


MAKERS = [choice_task, single_task, reading_task, statement_task, gap_task, bank_task, matching_task, open_task]
HEADINGS = [
    '<p class="head"><b>Ülesanne {n}</b></p><p><b>{text} ({points} punkti)</b></p>',
    '<p class="head"><b>Ülesanne {n}. {text}</b> ({points} p)</p>',
    '<p class="head"><b>{n}. ülesanne</b> ({points} punkti)</p><p>{text}</p>',
    '<p class="head"><b>ÜLESANNE {n}.</b></p><p><i>{text}</i></p>',
    '<p class="head"><b>{n}. {text} ({points} p)</b></p>',
]


def _key_html(form, tasks):
    if form == "one table":
        rows = [
            (n * (not at), label, answer, 1)
            for n, task in enumerate(tasks, 1)
            for at, (label, answer) in enumerate(task.key)
        ]
        return table([(n or "", *rest) for n, *rest in rows], head=["Ülesanne", "Nr", "Vastus", "Punktid"])
    html = ""
    for n, task in enumerate(tasks, 1):
        heading = f"<b>Ülesanne {n}</b>"
        if not task.key:
            html += f"<p>{heading}</p><p>Näiteks: 1) ühine piir; 2) sarnane keel.</p>"
        elif not task.key[0][0]:
            html += f"<p>{heading}</p><p>Õige vastus: {task.key[0][1]}</p>"
        elif form == "tables":
            html += f"<p>{heading}</p>" + table([(*row, 1) for row in task.key], head=["Nr", "Õige vastus", "Punkte"])
        elif form == "across":
            html += f"<p>{heading}</p>" + table(zip(*task.key, strict=True))
        elif form == "lines":
            html += f"<p>{heading}</p>" + paragraphs(" ".join(row) for row in task.key)
        else:
            html += (
                f"<p>{heading}: " + "; ".join(f"{label.strip('.)')} – {answer}" for label, answer in task.key) + "</p>"
            )
    return html


def write_pdf(path, html, style="", header="Harjutuseksam 2023"):
    """`html` is a text or a list of them. A list is laid out piece by piece, as Story can lose a long text's end."""
    writer, top = pymupdf.DocumentWriter(str(path)), 70
    device = writer.begin_page(pymupdf.paper_rect("a4"))
    for piece in [html] if isinstance(html, str) else html:
        story = pymupdf.Story(piece, user_css=style or STYLE.format(font="sans-serif", size=11, gap=3))
        more = True
        while more:
            if top > 700:
                writer.end_page()
                device, top = writer.begin_page(pymupdf.paper_rect("a4")), 70
            more, filled = story.place((70, top, 525, 770))
            story.draw(device)
            top = 770 if more else filled[3]
    writer.end_page()
    writer.close()
    with pymupdf.open(stream=path.read_bytes()) as document:
        for page in document:
            page.insert_text((70, 40), header, fontsize=9)
            page.insert_text((295, 810), str(page.number + 1), fontsize=9)
        document.save(path)
    return path


def random_exam(folder, seed):
    """The tasks, a description of the forms, and the paths of the paper and its key."""
    rng = random.Random(seed)
    tasks = [make(rng, n) for n, make in enumerate(rng.sample(MAKERS, 6), 1)]
    heading, key_form = rng.choice(HEADINGS), rng.choice(["tables", "across", "lines", "inline", "one table"])
    style = STYLE.format(
        font=rng.choice(["sans-serif", "serif"]), size=rng.choice([10, 11, 12]), gap=rng.choice([1, 3, 6])
    )
    html = [heading.format(n=n, text=task.instruction, points=3) + task.html for n, task in enumerate(tasks, 1)]
    paper = write_pdf(folder / "paper.pdf", ["<p><b>PÕHIKOOLI HARJUTUSEKSAM</b></p>", *html], style)
    key = write_pdf(folder / "key.pdf", "<p><b>HINDAMISJUHEND</b></p>" + _key_html(key_form, tasks), style)
    return tasks, f"heading {HEADINGS.index(heading)}, key {key_form}", paper, key


def is_right(content, expected, instruction):
    question = content.question.removeprefix(instruction + "\n")
    in_context = expected.context in (content.context or "")
    return (question, content.options, content.answer, in_context) == (
        expected.question,
        expected.options,
        expected.answer,
        True,
    )
