"""Simulated scans of quiz cards, in many designs and scanning habits. The questions are model-written."""

import random
from dataclasses import dataclass

import numpy as np
import pymupdf
from PIL import Image, ImageFilter

QUESTIONS = [
    ("Mis on Läti pealinn?", ["Vilnius", "Riia", "Helsingi", "Valga"], 1),
    ("Mitu päeva on liigaastas?", ["364", "365", "366", "367"], 2),
    ("Milline neist lindudest ei oska lennata?", ["Jaanalind", "Kägu", "Sookurg", "Lõoke"], 0),
    ("Millisest metallist on tehtud enamik joogipurke?", ["Vasest", "Kullast", "Pliist", "Alumiiniumist"], 3),
    ("Mis värvi saab kollase ja sinise segamisel?", ["Oranži", "Rohelise", "Lilla", "Pruuni"], 1),
    ("Milline planeet on Päikesele kõige lähemal?", ["Veenus", "Maa", "Merkuur", "Marss"], 2),
    ("Millisel aastal algas Teine maailmasõda?", ["1939", "1914", "1941", "1918"], 0),
    ("Mis puu vili on tõru?", ["Kase", "Männi", "Vahtra", "Tamme"], 3),
    ("Millise pilli nimi tähendab tasa ja valjusti?", ["Viiul", "Klaver", "Flööt", "Tšello"], 1),
    ("Kui palju on kolmnurga nurkade summa?", ["90 kraadi", "360 kraadi", "180 kraadi", "270 kraadi"], 2),
    ("Mis on maailma suurim ookean?", ["Vaikne ookean", "India ookean", "Atlandi ookean", "Põhja-Jäämeri"], 0),
    ("Millega mõõdetakse õhurõhku?", ["Kaaluga", "Joonlauaga", "Kompassiga", "Baromeetriga"], 3),
]
PAPERS = [(1, 0.95, 0.75), (0.8, 0.9, 1), (1, 0.82, 0.82), (0.85, 0.95, 0.8), (0.99, 0.99, 0.97)]
DARK_PAPERS = [(0.1, 0.15, 0.35), (0.3, 0.08, 0.1)]
FONTS = [("helv", "hebo"), ("tiro", "tibo"), ("cour", "cobo")]
WIDTH, HEIGHT, DPI = 170, 250, 300


@dataclass
class Design:
    font: int = 0
    dark: bool = False
    band: bool = True
    numbered: bool = True
    label: str = "A)"
    answer: str = "both"
    two_ways: bool = True
    per_sheet: int = 1
    backs: str = "in place"
    turn: int = 0
    table: int = 40

    @classmethod
    def random(cls, rng):
        design = cls(
            font=rng.choice([0, 0, 1, 1, 2]),
            dark=rng.random() < 0.15,
            band=rng.random() < 0.5,
            numbered=rng.random() < 0.6,
            label=rng.choice(["A)", "a)", "A.", "a.", "(A)", "1)", "1.", "A:"]),
            answer=rng.choice(["both", "both", "text", "letter"]),
            two_ways=rng.random() < 0.75,
            per_sheet=rng.choice([1, 4, 4]),
            backs=rng.choice(["in place", "mirrored"]),
            turn=rng.choice([0, 0, 0, 90, 180, 270]),
            table=rng.choice([35, 120, 235]),
        )
        design.table = 235 if design.dark else design.table
        return design

    def marker(self, index):
        first = next(char for char in self.label if char.isalnum())
        return self.label.replace(first, chr(ord(first) + index))


def _wrapped(font, text, size):
    lines = [""]
    for word in text.split():
        if lines[-1] and font.text_length(f"{lines[-1]} {word}", size) > WIDTH - 24:
            lines.append("")
        lines[-1] = f"{lines[-1]} {word}".strip()
    return lines


def _half(design, paper, number, question, is_back):
    plain, bold = map(pymupdf.Font, FONTS[design.font])
    ink = (1, 1, 1) if design.dark else (0.1, 0.1, 0.1)
    with pymupdf.open() as document:
        page = document.new_page(width=WIDTH, height=HEIGHT / 2)
        page.draw_rect(page.rect, color=None, fill=paper)

        def write(x, y, text, font=plain, size=8.5, colour=ink):
            writer = pymupdf.TextWriter(page.rect, color=colour)
            writer.append((x, y), text, font, size)
            writer.write_text(page)

        banded = design.band and question and not is_back
        if banded:
            page.draw_rect((0, 0, WIDTH, 20), color=None, fill=(0.6, 0.1, 0.15))
            write(12, 14, "TARKUSE MÄNG", bold, 8, (1, 1, 1))
        if design.numbered and question:
            write(WIDTH - 28, 14, str(number), size=7.5, colour=(1, 1, 1) if banded else ink)
        if question:
            stem, options, answer = question
            marker = design.marker(answer)
            said = {
                "both": f"{marker} {options[answer]}",
                "text": options[answer],
                "letter": f"Vastus: {marker.strip('().:')}",
            }
            lines = [(line, bold) for line in _wrapped(bold, said[design.answer] if is_back else stem, 8.5)]
            lines += [] if is_back else [(f"{design.marker(at)} {text}", plain) for at, text in enumerate(options)]
            for at, (text, font) in enumerate(lines):
                write(12, (55 if is_back else 35) + 11.5 * at + 3 * (font is plain), text, font)
        pixmap = page.get_pixmap(dpi=DPI)
        return Image.frombytes("RGB", (pixmap.width, pixmap.height), pixmap.samples)


def _face(design, paper, number, questions, is_back):
    top = _half(design, paper, number, questions[0], is_back)
    bottom = _half(design, paper, number, questions[1] if design.two_ways else None, is_back).rotate(180)
    face = Image.new("RGB", (top.width, 2 * top.height))
    face.paste(top)
    face.paste(bottom, (0, top.height))
    return face


def _scan(design, faces, rng):
    """`faces` lie two abreast; None is an empty place."""
    size = next(face for face in faces if face).rotate(design.turn, expand=True).size
    across = min(2, len(faces))
    cell = size[0] + 130, size[1] + 130
    sheet = Image.new("RGB", (across * cell[0] + 40, -(-len(faces) // across) * cell[1] + 40), (design.table,) * 3)
    for at, face in enumerate(faces):
        if face:
            card = face.convert("RGBA").rotate(design.turn + rng.uniform(-3, 3), Image.BICUBIC, expand=True)
            x, y = at % across * cell[0] + 50 + rng.randint(-10, 10), at // across * cell[1] + 50 + rng.randint(-10, 10)
            sheet.paste((design.table // 2,) * 3, (x + 5, y + 5), card)
            sheet.paste(card, (x, y), card)
    pixels = np.asarray(sheet.filter(ImageFilter.GaussianBlur(0.7)), np.float32)
    light = np.linspace(1, 0.87, sheet.width, dtype=np.float32)[None, :, None]
    noise = np.random.default_rng(rng.randrange(10**6)).standard_normal((*pixels.shape[:2], 1), np.float32) * 4
    return Image.fromarray((pixels * light + noise).clip(0, 255).astype(np.uint8))


def scan_deck(folder, design, cards=4, seed=0, without_back=None):
    """Write the scans, each sheet's fronts and then its backs, and return the questions in order."""
    rng = random.Random(seed)
    folder.mkdir(parents=True, exist_ok=True)
    each = 1 + design.two_ways
    questions = [QUESTIONS[(seed + at) % len(QUESTIONS)] for at in range(cards * each)]
    papers = [rng.choice(DARK_PAPERS if design.dark else PAPERS) for _ in range(cards)]
    for start in range(0, cards, design.per_sheet):
        for is_back in (False, True):
            faces = [
                None
                if is_back and at == without_back
                else _face(design, papers[at], 11 + at, questions[at * each : (at + 1) * each], is_back)
                for at in range(start, min(start + design.per_sheet, cards))
            ]
            if is_back and design.backs == "mirrored" and len(faces) > 1:
                faces = [faces[at ^ 1] for at in range(len(faces))]
            if any(faces):
                _scan(design, faces, rng).save(
                    folder / f"scan{2 * (start // design.per_sheet) + is_back + 1}.jpg", quality=80
                )
    return questions
