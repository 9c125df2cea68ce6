"""A deck's faces -> candidates."""

import re
from collections import Counter
from collections.abc import Sequence

from estdata.cards.faces import Face
from estdata.cards.matching import Fit, turned_number
from estdata.cards.pairing import Pair, pair_sides
from estdata.cards.sides import Side, read_sides
from estdata.documents.spelling import ocr_doubts, surely_read
from estdata.exams.draft import Draft, regions_of
from estdata.exams.excerpts import Excerpt, pieces_of
from estdata.items import Candidate, Choice, Notice, Origin, Reading, SourceInfo
from estdata.languages import Language

# At either end, a comma for the full stop of an ordinal, or a 1 or a 3 for the initial I or J.
_STRAY_SIGN = re.compile(r"\ufffd|^[])}:;,|°]|^\.(?!\.)|^[-–—] | [-–—]$|^\d+, [^\W\dA-Z]|^[13]\. ?[A-ZÕÄÖÜŠŽ]")
# A stop that stands apart from its word, or joins two words, or ends no sentence.
_SPECK = re.compile(r"(?:^| )[,;](?!,)| [.:]$| \.[^\W\d]|[^\W\d]{4}[.,:][^\W\d]{4}|[^\W\d]{5}[.!] [a-zõäöü]")


def read_deck(faces: Sequence[Face], language: Language) -> tuple[Reading, list[Excerpt]]:
    """The deck's items, and their places as excerpts for a second reader."""
    sides = read_sides(faces, language)
    pairs = {side: pair for pair in pair_sides(sides) for side in (pair.first, pair.second)}
    counts = Counter(len(draft.options) for side in sides for draft, _ in side.questions)
    endings = Counter(draft.question[-1:] for side in sides for draft, _ in side.questions)
    kinds = Counter(fit.kind for side, pair in pairs.items() for fit in pair.fits[side])
    # A C looks the same in both cases.
    said = [answer.texts[0] for side in sides for answer in side.answers]
    cases = Counter(text.isupper() for text in said if text in ("A", "B", "D", "a", "b", "d"))
    upright = not any(turn % 2 for side in sides for _, turn in side.questions)
    reading, excerpts = Reading(detected=SourceInfo(lang=language.code)), []
    for side in sides:
        pair = pairs.get(side)
        found = pair.fits[side] if pair else [Fit("none")] * len(side.questions)
        for (draft, turn), fit in zip(side.questions, found, strict=True):
            draft.number = (
                side.ends.get(turn) or side.number or (pair.first.number or pair.second.number if pair else None)
            )
            answers: dict[str | None, list[str]] = {None: fit.answer.texts[:1] if fit.answer else []}
            excerpts.append(
                Excerpt(pieces_of(draft.lines), len(reading.candidates) if draft.options else None, answers)
            )
            if not draft.options:
                message = f"{_place(side)}: a question has no options to choose from: {draft.question[:50]!r}"
                reading.notices.append(
                    Notice(code="open-question", message=message, origin=Origin(regions=[side.face.region]))
                )
                continue
            if fit.spelled_index is not None and kinds["text"] >= 4 * kinds["letter"]:
                fit = Fit("text", fit.spelled_index, fit.answer)
            _settle_answer(draft, turn, side, fit, pair, upright)
            if fit.kind == "letter" and kinds["text"] > kinds["letter"]:
                draft.flag("key-doubt", "The answer is a lone letter, where the deck's other answers are spelled out.")
            if _may_be_upside_down(draft, fit, cases):
                draft.flag("key-doubt", "The answer stands alone, and upside down it would be another option.")
            _doubt_text(draft, counts)
            if draft.question[-1:].isalpha() and endings["?"] >= 0.85 * endings.total():
                draft.flag("ocr-doubt", "The question has no question mark; its end may not have been read.")
            reading.candidates.append(_candidate(draft, fit, language))
        if problem := _unaccounted(side, pair):
            origin = Origin(number=side.number, regions=[side.face.region])
            reading.notices.append(Notice(code="unread-card", message=f"{_place(side)}: {problem}", origin=origin))
            asked = {half.turn for half in side.face.halves} - {turn for _, turn in side.questions}
            excerpts += [Excerpt(pieces_of(half.lines)) for half in side.face.halves if half.turn in asked]
    return reading, excerpts


def _place(side: Side) -> str:
    region = side.face.region
    return f"{region.file}, page {region.page}" + (f", card {side.number}" if side.number else "")


def _unaccounted(side: Side, pair: Pair | None) -> str | None:
    if pair is None:
        return None if side.questions else "a card has no question, and answers no other card"
    back = pair.second if side is pair.first else pair.first
    if not back.questions and len({answer.turn for answer in back.answers}) > len(side.questions):
        return "the back has more answers than questions were found on the front"
    return None


def _may_be_upside_down(draft: Draft, fit: Fit, cases: Counter[bool]) -> bool:
    """A 6 is a 9, and a round a is a D. `cases` counts the deck's lone letters by whether they are capitals."""
    text = " ".join(line.text for line in fit.answer.lines) if fit.answer else ""
    if text in ("a", "D"):
        return cases[text.isupper()] < cases[not text.isupper()]
    # Only a word before it, such as that for the answer, shows which way up a number is.
    text = fit.answer.lines[0].text if fit.answer else ""
    return turned_number(text) in {option.text for option in draft.options} - {text}


def _doubt_text(draft: Draft, counts: Counter[int]) -> None:
    """`counts` says how many of the deck's questions have each number of options."""
    usual, times = counts.most_common(1)[0]
    # A lost option leaves no trace, so a short list is doubted sooner than a long one.
    if len(draft.options) != usual and times >= (0.5 if len(draft.options) < usual else 0.7) * counts.total():
        draft.flag("option-count", f"It has {len(draft.options)} options, where the other questions have {usual}.")
    if not all(any(map(str.isalnum, option.text)) for option in draft.options):
        draft.flag("layout", "An option has no letter or digit; its text may not have been read.")
    elif stray := next((option.text for option in draft.options if _STRAY_SIGN.search(option.text)), None):
        draft.flag("ocr-doubt", f"An option has a stray sign: {stray[:40]!r}.")
    if twice := next((o.text for o in draft.options if o.label.isalpha() and o.text.startswith(f"{o.label} ")), None):
        draft.flag("ocr-doubt", f"An option's letter may have been read twice: {twice[:40]!r}.")
    if split := next((o.text for o in draft.options if re.fullmatch(r"\d+ \d", o.text)), None):
        draft.flag("ocr-doubt", f"A unit may have been read as a digit: {split!r}.")
    if any(len(re.findall('[„“”"«»]', text)) % 2 for text in (draft.question, *(o.text for o in draft.options))):
        draft.flag("ocr-doubt", "A quotation mark has no partner.")
    texts = [option.text for option in draft.options]
    specked = [text for text in texts if re.search(r"[,:;]$|[^\W\d]{4}\.$", text)]
    odd = [text for text in (draft.question, *texts) if _SPECK.search(text) or _has_lone_bracket(text)]
    for text in (odd + specked * (len(specked) == 1))[:1]:
        draft.flag("ocr-doubt", f"A sign may be a speck of dust: {text[-40:]!r}.")


def _has_lone_bracket(text: str) -> bool:
    return len(re.findall(r"[(\[]", text)) != len(re.findall(r"[)\]]", text))


def _settle_answer(draft: Draft, turn: int, side: Side, fit: Fit, pair: Pair | None, upright: bool) -> None:
    """`upright` says that no card of the deck lies sideways, so that care was taken over which way they lie."""
    draft.answer = fit.index
    if pair is None or fit.answer is None:
        draft.flag("pairing", "No back with an answer to this question was found.")
        return
    if fit.kind == "none":
        draft.flag("pairing", f"The back's answer {fit.answer.texts[0][:40]!r} is none of the options.")
    elif fit.doubt:
        draft.flag("key-doubt", fit.doubt)
    if pair.doubt:
        draft.flag("pairing", pair.doubt)
    own = pair.fits[side]
    if fit.kind == "letter" and any(other.kind == "none" and other.answer for other in pair.all_fits):
        draft.flag("pairing", "Another answer on this back fits nothing, so it may be another card's back.")
    back = pair.second if side is pair.first else pair.first
    letters = {answer.texts[0] for answer in back.answers}
    if fit.kind == "letter" and len(letters) > 1 and all(other.kind == "letter" for other in own):
        two_ways = len({answer.turn for answer in back.answers}) > 1
        # Turned over end for end, a card shows its other answer at the top.
        end_for_end = pair.lies("mirrored top to bottom") and not pair.lies("in place")
        by_place = upright and fit.answer.turn == turn and not end_for_end
        if len(back.answers) != len(own) or (two_ways and not by_place and not side.same_ends(back)):
            draft.flag("pairing", "The answers are only letters, and nothing shows which is for which question.")


def _candidate(draft: Draft, fit: Fit, language: Language) -> Candidate:
    words = [word for line in draft.lines for word in line.words]
    # The back is a second reading of the right option.
    sure = surely_read(word for line in (fit.answer.lines if fit.answer else ()) for word in line.words)
    shown = " ".join([draft.question, *(option.text for option in draft.options)])
    labels = {option.marker for option in draft.options}
    printed = [word for word in words if word not in labels and word.text.strip(",»„") in shown]
    flags = draft.flags + ocr_doubts(printed, language.code, sure, plain_words=True)
    content = Choice(question=draft.question, options=[option.text for option in draft.options], answer=draft.answer)
    answer = regions_of(fit.answer.lines if fit.answer else ())
    origin = Origin(number=draft.number, regions=regions_of(draft.lines), answer_regions=answer)
    return Candidate(content, origin, tuple(flags))
