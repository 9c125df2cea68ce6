"""Running headers, footers, page numbers, watermarks and logos: what repeats in the same place."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from itertools import chain
from statistics import median

from rapidfuzz import fuzz, process

from estdata.documents.labels import label_of
from estdata.documents.model import Column, Line, Page, Shape, lightness
from estdata.documents.rows import rows_of

MARGIN_ZONE = 0.17
OUTER_ZONE = 0.07
ABOVE_ANY_BODY = 28
_DIGITS = re.compile(r"\d+")
_NESTED_NUMBER = re.compile(r"[1-9]\d?(?:\.[1-9]\d?){1,2}[.)]?")
_COUNTER = re.compile(r"\W*(?:[^\W\d]+\W*)?(\d{1,3})\W*(?:(?:/|[^\W\d]{1,4})\s*\d+\W*|(?<=\. )[a-z]{4,})?")


def remove_furniture(pages: Sequence[Page], is_heading: Callable[[str], bool] = lambda _: False) -> None:
    """Move furniture from each page's `fragments` to its `furniture`. `is_heading` protects a text from that."""
    repeated = _repeated_in_margins(pages, is_heading) | _lone_header(pages, is_heading)
    stamped = _stamps(pages) | _side_notes(pages, is_heading)
    heights = Counter(height for page in pages for height in {round(f.base) for f in page.fragments if f in repeated})
    usual = {height for height, count in heights.items() if count >= max(3, 0.6 * len(pages))}
    for page in pages:
        suspects = {f for f in page.fragments if f in repeated or (round(f.base) in usual and not _starts_entry(f))}
        suspects -= {fragment for fragment in suspects - repeated if is_heading(fragment.text)}
        found = _outermost(page, suspects) | stamped.intersection(page.fragments)
        page.furniture = rows_of((f for f in page.fragments if f in found), Column(page, 0, page.width))
        page.fragments = [fragment for fragment in page.fragments if fragment not in found]
    _remove_turn_overs(pages, is_heading)
    _remove_first_rows(pages, is_heading)
    _remove_repeated_shapes(pages)


def _remove_first_rows(pages: Sequence[Page], is_heading: Callable[[str], bool]) -> None:
    """A header or a long table's headings may touch the text, but open nearly every page in the same words."""
    rows: dict[str, dict[Page, list[Line]]] = defaultdict(dict)
    for page in (page for page in pages if page.fragments):
        top = min(fragment.base for fragment in page.fragments)
        own = sorted((f for f in page.fragments if f.base < top + 0.4 * f.size), key=lambda f: f.x0)
        text = " ".join(fragment.text for fragment in own)
        is_entry = _starts_entry(own[0]) or text[0].isdigit() or text[-1] in "?:" or is_heading(text)
        if not is_entry and top < MARGIN_ZONE * page.height:
            rows[text][page] = own
    for text, same in rows.items():
        if len(same) < max(3, 0.7 * len(pages)):
            continue
        # A table's headings stand once more, where it begins.
        if sum(fragment.text == text for page in pages for fragment in page.fragments) <= len(same) + 1:
            for page, own in same.items():
                page.fragments = [fragment for fragment in page.fragments if fragment not in own]
                page.furniture += rows_of(own, Column(page, 0, page.width))


def _remove_turn_overs(pages: Sequence[Page], is_heading: Callable[[str], bool]) -> None:
    """`Continued on the next page` follows the text, at whatever height that ends, and stands nowhere else."""
    lasts = {page: max(page.fragments, key=lambda f: f.base) for page in pages[:-1] if page.fragments}
    for text, count in Counter(last.text for last in lasts.values()).most_common(1):
        own = {page: last for page, last in lasts.items() if last.text == text}
        is_note = re.match(r"\W?[^\W\d_]{3,} [^\W\d_]+", text) and text[-1] not in "?:" and not is_heading(text)
        if not is_note or count < max(2, 0.6 * len(lasts)):
            continue
        if sum(fragment.text == text for page in pages for fragment in page.fragments) == count:
            for page, last in own.items():
                page.fragments.remove(last)
                page.furniture.append(last.moved_to(Column(page, 0, page.width)))


def _starts_entry(fragment: Line) -> bool:
    if fragment.base <= ABOVE_ANY_BODY:
        return False
    if label := label_of(fragment.words[0].text):
        if label.name > "H" and label.name.isascii() and _COUNTER.fullmatch(fragment.text):
            return False  # `S. 2` and `J 2` number pages
        return label.kind != "digit" or label.wrapper not in ("", "-", "–")
    return bool(_NESTED_NUMBER.fullmatch(fragment.words[0].text))


def _depth(page: Page, fragment: Line) -> float:
    """How far from the nearer edge, top or bottom, as a share of the page."""
    return min(fragment.base, page.height - fragment.base) / page.height


def _repeated_in_margins(pages: Sequence[Page], is_heading: Callable[[str], bool]) -> set[Line]:
    groups: dict[Hashable, list[tuple[Page, Line]]] = defaultdict(list)
    spellings: list[str] = []
    found: set[Line] = set()
    for page in pages:
        zone = MARGIN_ZONE * page.height
        # A small type area has its footer further up.
        foot = min(page.height - zone, max(max([f.base for f in page.fragments], default=0) - 2, 0.72 * page.height))
        for fragment in page.fragments:
            if zone < fragment.base < foot or is_heading(fragment.text):
                continue
            at_top = fragment.base < page.height / 2
            if counter := _COUNTER.fullmatch(fragment.text):
                # A lone number is furniture only if it stays the same or follows the page's number.
                wording = _DIGITS.sub("#", fragment.text)
                if not _starts_entry(fragment) or fragment.text == f"[{page.number}]":
                    groups[wording, at_top, int(counter[1]) - page.number].append((page, fragment))
                if any(map(str.isalpha, wording)) or (
                    _depth(page, fragment) < OUTER_ZONE and not _starts_entry(fragment)
                ):
                    groups[fragment.text, at_top].append((page, fragment))
                if int(counter[1]) == page.number and not at_top and _alone_at_foot(page, fragment):
                    found.update(f for f in page.fragments if abs(f.base - fragment.base) < 2)
            elif not _starts_entry(fragment) or len(fragment.words) > 3 or _depth(page, fragment) < OUTER_ZONE:
                wording = fragment.text if _starts_entry(fragment) else _DIGITS.sub("#", fragment.text)
                if page.scanned and len(wording) > 6:
                    match = process.extractOne(wording, spellings, scorer=fuzz.WRatio, score_cutoff=88)
                    spellings += [] if match else [wording]
                    wording = match[0] if match else wording
                groups[wording, at_top].append((page, fragment))
                if fragment.text.isupper() and _depth(page, fragment) < 0.75 * OUTER_ZONE and not page.scanned:
                    # A header may name the part, and so change its words in one place.
                    groups[at_top, round(fragment.x1), round(fragment.size)].append((page, fragment))
    needed = 2 if len(pages) <= 5 else 3
    for members in (group for group in groups.values() if len(group) >= 2):
        places = [(page.number, _depth(page, fragment) * page.height) for page, fragment in members]
        for (page, fragment), (_, depth) in zip(members, places, strict=True):
            slack = 25 if page.scanned else 3
            company = len({number for number, other in places if abs(other - depth) <= slack})
            # Text repeats by chance too, and the more so the further in it stands.
            share = 0.8 if _starts_entry(fragment) else 0.5 if fragment.text.isdecimal() else 0.3
            at_edge = _depth(page, fragment) < OUTER_ZONE and share == 0.3
            is_outside = at_edge and _depth(page, fragment) < OUTER_ZONE / 2 and not page.scanned
            if company >= (2 if is_outside else needed if at_edge else max(needed, share * len(pages))):
                found.add(fragment)
    return found


def _lone_header(pages: Sequence[Page], is_heading: Callable[[str], bool]) -> set[Line]:
    """A header that begins on the second page of two cannot repeat: it is small or high, above the first's text."""
    if len(pages) != 2 or not pages[0].fragments:
        return set()
    top, usual = min(f.top for f in pages[0].fragments), median(f.size for f in pages[0].fragments)
    above = (f for f in pages[1].fragments if f.base < min(top, OUTER_ZONE * pages[1].height))
    apart = (f for f in above if f.size < 0.95 * usual or f.base < 0.045 * pages[1].height)
    return {f for f in apart if not _starts_entry(f) and not is_heading(f.text)}


def _alone_at_foot(page: Page, number: Line) -> bool:
    beside = [f for f in page.fragments if f is not number and abs(f.base - number.base) < 2]
    if any(len(f.words) > 2 or abs(f.x0 - number.x1) < 6 * number.size for f in beside):
        return False
    others = (fragment.base for fragment in page.fragments if fragment is not number and fragment not in beside)
    is_centred = abs(number.x0 + number.x1 - page.width) < 2 * number.size
    return (
        _depth(page, number) < (MARGIN_ZONE if is_centred else 0.1)
        and max(others, default=0) < number.base - 1.8 * number.size
    )


def _outermost(page: Page, suspects: set[Line]) -> set[Line]:
    """The suspects that lie outside the body and apart from it; a repeated phrase inside the body is text."""
    while True:
        body = [fragment for fragment in page.fragments if fragment not in suspects]
        if page.scanned:
            body = [fragment for fragment in body if any(map(str.isalnum, fragment.text)) and fragment.size > 8]
        found = {suspect for suspect in suspects if _stands_clear(page, suspect, body)}
        if found == suspects:
            return found
        suspects = found


def _stands_clear(page: Page, suspect: Line, body: list[Line]) -> bool:
    if _depth(page, suspect) < OUTER_ZONE and (not _starts_entry(suspect) or suspect.text == f"[{page.number}]"):
        return not any(_starts_entry(f) for f in body if -2 < f.base - suspect.base < 2 and f.x1 < suspect.x0)
    inward = 1 if suspect.base < page.height / 2 else -1
    for other in body:
        distance = (other.base - suspect.base) * inward / suspect.size
        overlaps = other.x0 < suspect.x1 + suspect.size and other.x1 > suspect.x0 - suspect.size
        beside = abs(distance) < 0.4 and not page.scanned and _claims(other, suspect)
        if beside or (overlaps and distance < 1.75 and (distance > -2.5 or _depth(page, other) > OUTER_ZONE)):
            return False
    return True


def _claims(neighbour: Line, suspect: Line) -> bool:
    """Whether what is level with the suspect makes their row a part of the body."""
    is_its_text = suspect.text.isdecimal() and 0 < neighbour.x0 - suspect.x1 < 4 * suspect.size
    return is_its_text or _starts_entry(neighbour) or len(neighbour.words) > 3


def _stamps(pages: Sequence[Page]) -> set[Line]:
    """Large or pale text that stands in one place on most pages."""
    places: dict[Hashable, list[Line]] = defaultdict(list)
    for page in pages:
        for fragment in page.fragments:
            if fragment.size > 20 or (lightness(fragment.words[0].style.colour) > 0.5 and len(fragment.text) > 5):
                places[fragment.text, round(fragment.x0), round(fragment.base)].append(fragment)
    return {fragment for same in places.values() if len(same) >= max(2, 0.6 * len(pages)) for fragment in same}


def _side_notes(pages: Sequence[Page], is_heading: Callable[[str], bool]) -> set[Line]:
    """A few words in one place on the right of most pages, and nowhere else, such as `Examiner only`."""
    texts: dict[str, list[Line]] = defaultdict(list)
    for page in pages if len(pages) > 2 else ():
        for fragment in [f for f in page.fragments if f.x0 > 0.6 * page.width and len(f.words) < 6]:
            texts[fragment.text].append(fragment)
    notes: set[Line] = set()
    for text, same in texts.items():
        if len(same) >= max(3, 0.5 * len(pages)) and len({round(fragment.x0) for fragment in same}) < 3:
            is_worded = re.search(r"[^\W\d]{4}", text) and not is_heading(text) and not _starts_entry(same[0])
            heights = Counter(round(fragment.base) for fragment in same)
            notes.update(same if is_worded and max(heights.values()) >= max(3, len(same) - 1) else ())
    return notes


def _remove_repeated_shapes(pages: Sequence[Page]) -> None:
    own = [set(page.shapes) for page in pages]
    counts = Counter(chain.from_iterable(own))
    often = {shape for shape, count in counts.items() if count >= max(2, 0.35 * len(pages))}
    for page, shapes in zip(pages, own, strict=True):
        repeated = shapes & often
        large = (s for s in shapes if s.x1 - s.x0 > 0.3 * page.width and s.y1 - s.y0 > 0.1 * page.height)
        if marks := {shape for shape in large if _is_watermark(shape, page, shape in repeated)}:
            page.shapes = [shape for shape in page.shapes if shape not in marks]
        if not repeated:
            continue
        top = min((fragment.top for fragment in page.fragments), default=0)
        bottom = max(max((fragment.bottom for fragment in page.fragments), default=0), 0.88 * page.height)
        inside = {
            s
            for s in repeated
            if (top < (s.y0 + s.y1) / 2 < bottom if s.kind == "image" else top <= s.y1 and s.y0 <= bottom)
        }
        # Each page's first question may have its tick boxes in the same places.
        inside = {s for s in inside if counts[s] < max(5, 0.7 * len(pages)) or _is_one_of_a_stack(s, inside)}
        gone = repeated - inside
        page.shapes = [shape for shape in page.shapes if shape not in gone] if gone else page.shapes


def _is_one_of_a_stack(box: Shape, shapes: set[Shape]) -> bool:
    is_square = box.kind in ("box", "curve") and 5 < box.width < 24 and abs(box.width - box.height) < 1
    return is_square and any(s.x0 == box.x0 and s.x1 == box.x1 and 0 < abs(s.y0 - box.y0) < 40 for s in shapes)


def _is_watermark(shape: Shape, page: Page, repeats: bool) -> bool:
    """Text goes round a picture, and runs across a watermark's edges."""
    is_pale = shape.kind in ("blob", "curve") and lightness(shape.colour) > 0.6
    if not is_pale and not (repeats and shape.kind == "image"):
        return False
    level = (f for f in page.fragments if shape.y0 < f.base < shape.y1)
    return sum(f.x0 + 10 < shape.x0 < f.x1 - 10 or f.x0 + 10 < shape.x1 < f.x1 - 10 for f in level) >= 3
