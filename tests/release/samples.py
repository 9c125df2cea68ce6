"""Model-written items of every kind, and ways to put them in a workspace."""

from estdata.ingest.store import store_reading
from estdata.items import (
    Candidate,
    Choice,
    Classification,
    Declension,
    Grammar,
    MultiChoice,
    Reading,
    SourceInfo,
    Span,
    Speakers,
    Summary,
    Words,
    digest,
)
from estdata.workspace import SourceFile

TOWNS = ["Tartu", "Pärnu", "Võru", "Jõhvi", "Türi", "Kärdla", "Põlva", "Narva", "Elva", "Keila"]


def add(workspace, set_name, contents, source=None, licence="CC-BY-4.0", **info):
    candidates = [content if isinstance(content, Candidate) else Candidate(content) for content in contents]
    source = source or f"{set_name}.jsonl"
    file = SourceFile(source, source, digest(source, repr(contents)), "import")
    kind = candidates[0].content.kind
    store_reading(workspace, set_name, kind, file, Reading(candidates), SourceInfo(licence=licence, **info))


def sums(count, start=0, **fields):
    """Questions with two to four options, the right one in every place in turn."""
    questions = []
    for n in range(start, start + count):
        size = 2 + n % 3
        options = [str(2 * n + 1 + (place - n) % size) for place in range(size)]
        questions.append(Choice(question=f"Kui palju on {n} + {n + 1}?", options=options, answer=n % size, **fields))
    return questions


def add_every_kind(workspace):
    add(workspace, "exams", sums(10), "ajalugu.pdf", subject="ajalugu", year=2020)
    passage = sums(3, start=20, context="Loe teksti. Arvud liidetakse.")
    add(workspace, "exams", [*passage, *sums(7, start=30)], "keel.pdf", subject="eesti keel (põhikool)")
    add(workspace, "cefr", sums(5, 50, level="A1", category="grammar") + sums(5, 60, level="B2", category="reading"))
    forms = {"omastav": "{}a", "seesütlev": "{}as"}
    makers = {
        "declension": lambda town: [
            Declension(phrase=f"{town} linn", case=case, number="ainsus", answers=[form.format(f"{town} linn")])
            for case, form in forms.items()
        ],
        "words": lambda t: [Words(definitions=[f"{t} elanik"], word=f"{t.lower()}lane", answers=[f"{t.lower()}lane"])],
        "grammar": lambda town: [Grammar(text=f"{town} on ilusa linn.", answers=[f"{town} on ilus linn."])],
        "news": lambda t: [Summary(text=f"{t} sai täna uue kooli. Õpilased on rõõmsad.", answers=[f"{t} sai kooli."])],
        "speakers": lambda t: [Speakers(text=f"S1: Mina olen Mari {t}. S2: Tere!", names=[f"Mari {t}", "Jaan Õun"])],
        "reading": lambda t: [Span(context=f"Mari elab linnas nimega {t}.", question="Kus Mari elab?", answers=[t])],
        "mood": lambda t: [Classification(text=f"{t} on tore!", label="hea", labels=["halb", "hea", "neutraalne"])],
        "truth": lambda t: [MultiChoice(question=f"Mis on {t}?", options=["linn", "kala", "asula"], correct=[0, 2])],
    }
    for name, make in makers.items():
        add(workspace, name, [content for town in TOWNS for content in make(town)])
