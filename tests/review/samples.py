"""Model-written items, and ways to store and judge them."""

import pymupdf

from estdata import items
from estdata.ingest.store import store_reading
from estdata.items import Candidate, Choice, Flag, Notice, Origin, Reading, Region, digest
from estdata.review.forms import to_form
from estdata.review.settle import Judgement, Tally, record
from estdata.review.tasks import queued_tasks, register
from estdata.workspace import SourceFile

CAPITAL = Choice(question="Mis on Eesti pealinn?", options=["Tartu", "Tallinn", "Narva"], answer=1)
ISLAND = Choice(question="Milline on suurim saar?", options=["Saaremaa", "Hiiumaa", "Muhu"], answer=0)
RIVER = Choice(question="Milline jõgi läbib Tartut?", options=["Pirita", "Kasari", "Emajõgi"], answer=2)
EVERY_KIND = [
    CAPITAL.model_copy(update={"context": "Loe teksti.\n\nTeine lõik.", "category": "geograafia"}),
    items.MultiChoice(question="Millised on saared?", options=["Muhu", "Elva", "Vormsi"], correct=[0, 2]),
    items.Declension(
        phrase="suur maja", case="sisseütlev", number="ainsus", answers=["suurde majja", "suurde majasse"]
    ),
    items.Words(definitions=["haukuv koduloom", "inimese parim sõber"], word="koer", answers=["koer", "peni"]),
    items.Grammar(text="Ma lähen kool.", answers=["Ma lähen kooli."]),
    items.Summary(text="Täna sadas lund.\nTeed on libedad.", answers=["Sadas lund.\nOn libe."], category="headline"),
    items.Speakers(text="A: Tere, Mari!\nB: Tere, Jaan!", names=["Mari", "Jaan"]),
    items.Classification(text="007", label="$number", labels=["sõna", "$number"]),
    items.Span(context="Mari elab Elvas.", question="Kus Mari elab?", answers=["Elvas"]),
]


def flag(code, reason="A doubt."):
    return Flag(code=code, reason=reason)


def numbered(count, start=0):
    return [
        Choice(question=f"Kui palju on {n} + 1?", options=[str(n + 1), str(n)], answer=0) for n in range(start, count)
    ]


def store(workspace, entries, set_name="exams", name="paper", notices=(), paged=False):
    """Store contents, or (content, flag...) tuples, as a reading of one source. Returns the set's items."""
    candidates = []
    for index, entry in enumerate(entries):
        content, *flags = entry if isinstance(entry, tuple) else (entry,)
        regions = [Region(page=1, bbox=(0, index * 100, 300, index * 100 + 90))] if paged else []
        candidates.append(Candidate(content, Origin(number=str(index + 1), regions=regions), tuple(flags)))
    file = SourceFile(name, name, digest(repr(entries)), "test")
    store_reading(workspace, set_name, candidates[0].content.kind, file, Reading(candidates, list(notices)))
    return list(workspace.items(set_name))


def store_paper(workspace, path, questions, set_name="exams"):
    """Print (on the page, as read or None if missed, flag...) questions to a PDF, and store that reading of it."""
    reading, document = Reading(), pymupdf.open()
    page = document.new_page()
    for index, (printed, read, *flags) in enumerate(questions):
        top, form = 40 + index * 120, to_form(printed)
        page.insert_text(
            (50, top + 14), f"{index + 1}. {form['question']}\n{form['options']}", fontsize=12, lineheight=1.6
        )
        origin = Origin(number=str(index + 1), regions=[Region(page=1, bbox=(44, top, 340, top + 100))])
        if read:
            reading.candidates.append(Candidate(read, origin, tuple(flags)))
        else:
            reading.notices.append(Notice(code="missing-question", message=f"No question {index + 1}.", origin=origin))
    document.save(path)
    store_reading(workspace, set_name, "choice", SourceFile.at(path, "test", keep=True), reading)
    return list(workspace.items(set_name))


def task_of(workspace, item=None, set_name="exams"):
    """The item's task as it would be sent now; with no item, the first missed question's."""
    tasks = [task for queue in queued_tasks(workspace, set_name).values() for task in queue]
    task = next(task for task in tasks if (task.item and task.item.id) == (item and item.id))
    register(workspace, [task])
    return task


def judge(workspace, task, who="mari", needed=1, when="2026-01-02T03:04:05+00:00", **edits):
    tally = Tally()
    record(workspace, task.key, [Judgement(who, task.form() | {"verdict": "accept"} | edits, when)], needed, tally)
    return dict(tally.counts)


def codes(item):
    return sorted(flag.code for flag in item.flags)
