"""A small typesetter of exam papers, whose every habit is a setting. All its text is made up."""

import random
from dataclasses import dataclass, field

import pymupdf

WORDS = """järv mägi jõgi linn saar mets raba küla sõna raamat õpilane aastaaeg põhjus tagajärg majandus ühiskond
loodus energia rõhk lahus elanik seadus valitsus piirkond rannik tööstus haridus kultuur ajalugu katse tulemus
suurem väiksem kiiresti alati harva peamiselt tekib kasvab muutub asub voolab sõltub näitab šokolaad garaaž
jäääär ja või ning kui sest on ei""".split()  # noqa: SIM905
LABELS = {
    "A)": lambda n: f"{chr(65 + n)})",
    "A.": lambda n: f"{chr(65 + n)}.",
    "(A)": lambda n: f"({chr(65 + n)})",
    "a)": lambda n: f"{chr(97 + n)})",
    "(a)": lambda n: f"({chr(97 + n)})",
    "a.": lambda n: f"{chr(97 + n)}.",
    "[A]": lambda n: f"[{chr(65 + n)}]",
    "A": lambda n: chr(65 + n),
    "(1)": lambda n: f"({n + 1})",
    "1)": lambda n: f"{n + 1})",
    "1.": lambda n: f"{n + 1}.",
    "☐": lambda n: "☐",
    "box": lambda n: "",
    "box A)": lambda n: f"{chr(65 + n)})",
}
NUMBERS = ["{}.", "{})", "{}", "{:02}.", "Küsimus {}", "Question {}:", "Pitanje {}.", "{} -", "Q{}."]
KEYS = ["list", "table", "rows", "end", "csv", "fill", "colour", "bold", "stated", "grid"]
FONTS = {"sans": ("helv", "hebo"), "serif": ("tiro", "tibo"), "mono": ("cour", "cobo")}


@dataclass
class Question:
    number: str
    stem: str
    options: list
    answer: int
    statements: list = field(default_factory=list)

    @property
    def text(self):
        return " ".join([self.stem, *(f"{n}. {text}" for n, text in enumerate(self.statements, 1))])


@dataclass
class Habits:
    font: str = "sans"
    size: float = 10
    leading: float = 1.25
    columns: int = 1
    label: str = "A)"
    number: str = "{}."
    number_alone: bool = False
    bold_numbers: bool = False
    hanging: bool = True
    arrangement: str = "stacked"
    options: int = 4
    gap: float = 0.8
    justified: bool = False
    hyphenated: bool = False
    header: bool = True
    watermark: bool = False
    cover: bool = False
    statements: bool = False
    headings: bool = False
    first: int = 1
    rotation: int = 0
    key: str = "list"

    @classmethod
    def random(cls, rng):
        habits = cls(
            font=rng.choice(list(FONTS)),
            size=rng.choice([8.5, 10, 11, 12]),
            leading=rng.choice([1.15, 1.25, 1.5]),
            columns=rng.choice([1, 2]),
            label=rng.choice(list(LABELS)),
            number=rng.choice(NUMBERS),
            arrangement=rng.choice(["stacked", "stacked", "across", "down", "inline"]),
            options=rng.choice([2, 3, 4, 4, 4, 5, 5, 6, 15]),
            gap=rng.choice([0.2, 0.8, 1.5]),
            first=rng.choice([1, 1, 1, 46, 91]),
            rotation=rng.choice([0, 0, 0, 90, 180, 270]),
            key=rng.choice(KEYS),
        )
        for name in "number_alone bold_numbers hanging justified hyphenated header cover statements headings".split():  # noqa: SIM905
            setattr(habits, name, rng.random() < 0.5)
        habits.watermark = rng.random() < 0.2
        # Where numbers mark options, statements and questions alike, not even a person could tell them apart.
        if habits.label in ("1.", "1)", "(1)"):
            habits.statements &= habits.label != "1."
            habits.hanging |= habits.number[-1] == habits.label[-1]
        if habits.label in ("☐", "box") and habits.arrangement == "down":
            habits.arrangement = "across"
        if habits.key == "grid" and not 3 <= habits.options <= 6:
            habits.key = "table"
        return habits


def sentence(rng, least, most):
    return " ".join(rng.choices(WORDS[:-8], k=1) + rng.choices(WORDS, k=rng.randint(least, most) - 1))


def make_questions(rng, habits, count):
    questions = []
    for number in range(habits.first, habits.first + count):
        longest = rng.choice([2, 6, 22]) if habits.arrangement == "stacked" else rng.choice([1, 2, 4])
        options = set()
        numeric = rng.random() < 0.15
        while len(options) < habits.options:
            options.add(str(rng.randint(100, 2000)) if numeric else sentence(rng, 1, longest))
        stem = sentence(rng, 3, rng.choice([6, 20, 50])).capitalize() + rng.choice("??:")
        listed = habits.statements and rng.random() < 0.4
        statements = [sentence(rng, 2, 12).capitalize() + "." for _ in range(rng.randint(2, 5) * listed)]
        options = rng.sample(sorted(options), len(options))
        questions.append(Question(str(number), stem, options, rng.randrange(habits.options), statements))
    return questions


class Sheet:
    """Text that flows down columns and on to new pages."""

    MARGIN, TOP, BOTTOM = 50, 80, 770

    def __init__(self, habits):
        self.habits, self.document = habits, pymupdf.open()
        self.fonts = [pymupdf.Font(name) for name in FONTS[habits.font]]
        self.writers = {}
        self.width = (595 - 2 * self.MARGIN - 20 * (habits.columns - 1)) / habits.columns
        self.new_page()

    def new_page(self):
        self._flush()
        self.page, self.column, self.y = self.document.new_page(), 0, self.TOP
        if self.habits.header:
            self.put(self.MARGIN, "Harjutustöö 2021, kevad", y=40, size=8)
            self.put(290, f"{self.page.number + 1}", y=810, size=9)
        if self.habits.watermark:
            self.page.insert_text((150, 450), "NÄIDIS", fontsize=70, color=(0.85, 0.85, 0.85))

    @property
    def left(self):
        return self.MARGIN + self.column * (self.width + 20)

    def measure(self, text, bold=False):
        return self.fonts[bold].text_length(text, self.habits.size)

    def put(self, x, text, bold=False, colour=(0, 0, 0), y=None, size=None):
        writer = self.writers.setdefault(colour, pymupdf.TextWriter(self.page.rect, color=colour))
        writer.append((x, y or self.y), text, self.fonts[bold], size or self.habits.size)

    def advance(self, lines=1.0):
        self.y += lines * self.habits.size * self.habits.leading
        if self.y > self.BOTTOM and lines >= 1:
            self.next_column()

    def next_column(self):
        if self.column + 1 < self.habits.columns:
            self.column, self.y = self.column + 1, self.TOP
        else:
            self.new_page()

    def wrap(self, text, first_width, width, bold=False):
        lines, line = [], []
        for word in text.split():
            room = (width if lines else first_width) - self.measure(" ".join([*line, ""]), bold)
            if line and self.measure(word, bold) > room:
                if self.habits.hyphenated and len(word) > 6 and self.measure(word[:4] + "-", bold) < room:
                    line, word = [*line, word[:4] + "-"], word[4:]
                lines.append(line)
                line = []
            line.append(word)
        return [*lines, line]

    def line(self, x, words, width=None, mark=None):
        bold, colour = mark == "bold", (0.8, 0, 0) if mark == "colour" else (0, 0, 0)
        size, text = self.habits.size, " ".join(words)
        if mark == "fill":
            box = (x, self.y - 0.85 * size, x + self.measure(text), self.y + 0.2 * size)
            self.page.draw_rect(box, color=None, fill=(1, 1, 0))
        stretch = (width - self.measure(text, bold)) / max(len(words) - 1, 1) if width else 0
        if not 0 < stretch < 0.7 * size:
            words = [text]
        for word in words:
            self.put(x, word, bold, colour)
            x += self.measure(word + " ", bold) + stretch

    def paragraph(self, text, first=0.0, rest=0.0, mark=None):
        lines = self.wrap(text, self.width - first, self.width - rest, mark == "bold")
        for at, words in enumerate(lines):
            indent = rest if at else first
            stretched = self.habits.justified and at < len(lines) - 1
            self.line(self.left + indent, words, stretched and self.width - indent, mark)
            self.advance()

    def _flush(self):
        for writer in self.writers.values():
            writer.write_text(self.page)
        self.writers = {}

    def save(self, path):
        self._flush()
        with pymupdf.open() as turned:
            for page in self.document:
                sideways = self.habits.rotation % 180
                target = turned.new_page(width=842 if sideways else 595, height=595 if sideways else 842)
                if page.get_contents():
                    target.show_pdf_page(target.rect, self.document, page.number, rotate=self.habits.rotation)
                # Some files turn the page back for the viewer, and some leave it lying.
                target.set_rotation(self.habits.rotation if self.habits.size < 11 else 0)
            turned.save(path)


def _marker(sheet, x, index):
    """Draw an option's marker, and return how wide it is."""
    habits, size = sheet.habits, sheet.habits.size
    boxed = 1.4 * size * habits.label.startswith("box")
    if boxed:
        sheet.page.draw_rect((x, sheet.y - 0.75 * size, x + 0.8 * size, sheet.y + 0.05 * size), width=0.5)
    if label := LABELS[habits.label](index):
        sheet.put(x + boxed, label, bold=habits.label == "A")
    return boxed + (sheet.measure(label + " ") + 0.2 * size if label else 0)


def _options(sheet, question, indent):
    habits = sheet.habits
    marks = [habits.key if at == question.answer else None for at in range(habits.options)]
    if habits.arrangement == "stacked":
        for at, text in enumerate(question.options):
            start = indent + _marker(sheet, sheet.left + indent, at)
            sheet.paragraph(text, start, start if habits.hanging else 0, marks[at])
    elif habits.arrangement == "inline":
        x = indent
        for at, text in enumerate(question.options):
            if x > indent and x + sheet.measure(text, True) + 4.5 * habits.size > sheet.width:
                sheet.advance()
                x = indent
            x += _marker(sheet, sheet.left + x, at)
            sheet.line(sheet.left + x, text.split(), mark=marks[at])
            x += sheet.measure(text, marks[at] == "bold") + habits.size * (1.5 if habits.hanging else 0.6)
        sheet.advance()
    else:
        rows, lane = -(-habits.options // 2), (sheet.width - indent) / 2
        for row in range(rows):
            members = (2 * row, 2 * row + 1) if habits.arrangement == "across" else (row, row + rows)
            if sheet.y > sheet.BOTTOM - 4 * habits.size * habits.leading:
                sheet.next_column()
            top, bottom = sheet.y, sheet.y
            for side, at in enumerate(at for at in members if at < habits.options):
                sheet.y, x = top, sheet.left + indent + side * lane
                start = _marker(sheet, x, at)
                room = lane - start - 1.2 * habits.size
                for words in sheet.wrap(question.options[at], room, room, marks[at] == "bold"):
                    sheet.line(x + start, words, mark=marks[at])
                    sheet.y += habits.size * habits.leading
                bottom = max(bottom, sheet.y)
            sheet.y = bottom
    if sheet.y > sheet.BOTTOM:
        sheet.next_column()


def _answer(habits, question):
    label = LABELS[habits.label](question.answer).strip("()[].")
    return label if label.isalnum() else question.options[question.answer]


def _key(sheet, questions, shape):
    habits = sheet.habits
    sheet.habits = habits = Habits(**vars(habits) | {"columns": 1, "hyphenated": False, "size": min(habits.size, 10)})
    sheet.width, sheet.column = 495, 0
    sheet.paragraph("Õiged vastused", mark="bold")
    answers = [_answer(habits, question) for question in questions]
    if max(map(len, answers)) > 2:
        for question, answer in zip(questions, answers, strict=True):
            sheet.paragraph(f"{question.number}. {answer}", rest=25)
    elif shape == "list":
        sheet.paragraph(" ".join(f"{q.number}-{a};" for q, a in zip(questions, answers, strict=True)))
    elif shape == "rows":
        for start in range(0, len(questions), 10):
            for cells in ([q.number for q in questions], answers):
                for at, cell in enumerate(cells[start : start + 10]):
                    sheet.put(sheet.left + 20 + 40 * at - sheet.measure(cell) / 2, cell)
                sheet.advance(1.3)
    elif shape == "grid":
        for question in questions:
            sheet.put(sheet.left, question.number)
            for at in range(habits.options):
                right = at == question.answer
                sheet.put(sheet.left + 40 + 25 * at, chr(65 + at), right, (0, 0, 0) if right else (0.6, 0.6, 0.6))
            sheet.advance()
    else:
        rows = -(-len(questions) // 2)
        for row in range(rows):
            for side, at in enumerate(at for at in (row, row + rows) if at < len(questions)):
                for x, cell in ((0, questions[at].number), (50, answers[at]), (100, "1")):
                    sheet.put(sheet.left + 220 * side + x, cell)
            sheet.advance()


def typeset(folder, habits, questions):
    """Write the paper, and its key if that is a file. Returns both paths."""
    sheet = Sheet(habits)
    if habits.cover:
        for at, rule in enumerate(["Kirjuta selgelt.", "Aega on kaks tundi.", "Abivahendid ei ole lubatud."], 1):
            sheet.paragraph(f"{at}. {rule}")
        sheet.advance()
    for at, question in enumerate(questions):
        if habits.headings and at % 5 == 0:
            sheet.advance(0.5)
            sheet.paragraph(f"TEEMA: {WORDS[at % len(WORDS)].upper()}", mark="bold")
        if sheet.y > sheet.BOTTOM:
            sheet.next_column()
        label = habits.number.format(int(question.number))
        sheet.put(sheet.left, label, habits.bold_numbers)
        first = sheet.measure(label + " ", habits.bold_numbers) + 0.2 * habits.size
        indent = 2 * habits.size * habits.hanging
        if habits.number_alone:
            sheet.advance()
        sheet.paragraph(question.stem, 0 if habits.number_alone else first, 0 if habits.number_alone else indent)
        for number, statement in enumerate(question.statements, 1):
            sheet.paragraph(f"{number}. {statement}", indent, indent)
        _options(sheet, question, indent)
        if habits.key == "stated":
            sheet.paragraph(f"Vastus: {_answer(habits, question)}")
        sheet.advance(habits.gap)
    paper, key = folder / "paper.pdf", None
    if habits.key == "end":
        sheet.new_page()
        _key(sheet, questions, "table")
    elif habits.key == "csv":
        key = folder / "key.csv"
        key.write_text("number,answer\n" + "".join(f"{q.number},{_answer(habits, q)}\n" for q in questions), "utf-8")
    elif habits.key in ("list", "table", "rows", "grid"):
        key, answers = folder / "key.pdf", Sheet(habits)
        _key(answers, questions, habits.key)
        answers.save(key)
    sheet.save(paper)
    return paper, key


def random_paper(folder, seed, count=14):
    rng = random.Random(seed)
    habits = Habits.random(rng)
    questions = make_questions(rng, habits, count)
    return habits, questions, *typeset(folder, habits, questions)


def is_right(content, question):
    """Exactly, but for where lines break."""
    found = " ".join(content.question.split()), content.options, content.answer
    return found == (question.text, question.options, question.answer)
