"""Chinese, Japanese and Korean labels and numbers, as words in the forms that other scripts give them."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from estdata.documents.model import Line, Word

UNSPACED = re.compile(r"[\u0e01-\u0e4f\u3001-\u30ff\u3400-\u9fff\uff01-\uff5e]")
"""The characters of scripts that put no spaces between words."""
_ANY = re.compile(r"[\u3040-\u30ff\u4e00-\u9fff\uac00-\ud7af]")
_NARROW = {code: code - 0xFEE0 for first, last in ("０９", "ＡＺ", "ａｚ") for code in range(ord(first), ord(last) + 1)}
_QUESTION = "問題|問|问题|문"
_OPENING = re.compile(rf"【(?:{_QUESTION})")
"""The first half of `【問 1】`, whose number may stand so far off that it is a line of its own."""
_NUMBER = re.compile(
    rf"【?(?:{_QUESTION})(\d{{1,3}})[.．、】]?(?![\dのでとか～])|第(\d{{1,3}})[問题題][.．、]?(?![至～])|(\d{{1,3}})】"
)
_NUMBER_IN_KEY = re.compile(rf"{_NUMBER.pattern}|(\d{{1,3}})번$")
_LABEL = re.compile(
    r"[（(](\d\d?|[A-Ha-h])[）)]|(\d{1,3}|[A-H])(?:[．、](?!\d)|．(?=(?:19|20)\d\d(?!\d))|(?<=[A-H])．|\.(?=[a-h]?[^\x00-\x7f]))"
)


def with_plain_labels(lines: list[Line], in_key: bool = False) -> list[Line]:
    """`問１` becomes `1.`, and `（２）東京` the two words `(2)` and `東京`. Only a key has numbers inside a line."""
    if not _ANY.search("".join([line.text for line in lines[:12]])):
        return lines
    lanes = defaultdict(set)
    for line in lines:
        lanes[round(line.x0)].add(line.text[:2].translate(_NARROW))
    # `1．5` is a decimal, unless it is one of a list.
    listed = {x for x, starts in lanes.items() if starts >= {"1．", "2．", "3．"}}
    kept = (line for line in lines if not _OPENING.fullmatch(line.text))
    return [line.part(list(_words(line, in_key, round(line.x0) in listed))) for line in kept]


def _words(line: Line, in_key: bool, is_listed: bool) -> Iterator[Word]:
    words = _narrow_words(line)
    if words[1:] and words[1].text.startswith("から"):
        yield from words  # it speaks of a range of questions
        return
    for at, word in enumerate(part for whole in words for part in _before_circles(whole)):
        if found := (_NUMBER_IN_KEY if in_key else _NUMBER).match(word.text) if in_key or not at else None:
            label = f"{found[found.lastindex or 0]}."
        elif found := _LABEL.match(word.text):
            label = f"({found[1]})" if found[1] else f"{found[2]}."
        elif found := re.match(r"(\d)．", word.text) if is_listed and not at else None:
            label = f"{found[1]}."
        if found and found.end() < len(word.text):
            head, rest = word.split(found.end())
            # A label that opens its line gets a space, or the row would join it to its text again.
            yield replace(head, text=label, x1=head.x1 if at else head.middle)
            yield replace(rest, glued=bool(at))
        else:
            yield replace(word, text=label) if found else word


def _before_circles(word: Word) -> Iterator[Word]:
    """A row of options may leave no space before the next one's circled number."""
    if word.text[1:] and "②" <= word.text[-1] <= "⑤" and _ANY.match(word.text[-2]):
        head, circle = word.split(len(word.text) - 1)
        yield from (replace(head, x1=head.x1 - 0.2 * word.size), replace(circle, glued=False))
    else:
        yield word


def _narrow_words(line: Line) -> list[Word]:
    """Digits and letters come in a font of their own, which cuts the word that they are in."""
    words: list[Word] = []
    for word in line.words:
        text = word.text.translate(_NARROW)
        is_number = len(words) == 1 and text[0].isdigit() and re.fullmatch(_QUESTION, words[0].text.lstrip("【"))
        if words and (is_number or (word.glued and word.size == words[-1].size)):
            words[-1] = replace(words[-1], text=words[-1].text + text, x1=word.x1)
        else:
            words.append(replace(word, text=text))
    return words
