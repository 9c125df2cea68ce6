"""What every reply goes through first: reasoning and markup come off, and the labelled answers are found."""

import re
import unicodedata

# Emphasis survives as these brackets, because it often marks the answer in a sentence.
BOLD_OPEN, BOLD_CLOSE = "⟦", "⟧"
QUOTES = "\"'„“”‚‘’«»‹›"

# A model that is stuck in a loop can write thousands.
MAX_LABELS = 20

_THOUGHT = r"(?:think(?:ing)?|thought|reasoning|analysis|scratchpad|seed:think)"
_THOUGHT_OPENS = re.compile(rf"[<\[◁]{_THOUGHT}[>\]▷]|<\|begin_of_thought\|>|<\|channel\|>analysis", re.I)
_THOUGHT_CLOSES = re.compile(rf"[<\[◁]/{_THOUGHT}[>\]▷]|<\|end_of_thought\|>|final<\|message\|>|assistantfinal", re.I)
_ANSWER_KEY = r"(?:final[_ ]?answer|answer|(?:õige[_ ]|lõplik[_ ])?vastus|choice|valik)"
_JSON_KEY = (
    rf"(?:{_ANSWER_KEY}|(?:correct|selected)[_ ]?(?:answer|option)|option|letter|variant|täht|word|sõna|result|tulemus"
    r"|(?:corrected|parandatud)(?:[_ ]?\w+)?|correction|parandus)"
)
_REWRITES = [
    (re.compile(pattern, re.I | re.M), replacement)
    for pattern, replacement in [
        (r"<\|[\w-]+\|>|</s>|<eos>|<end_of_turn>|[\u200b-\u200d\u2060\ufeff\ufe0f\xad]", ""),
        (r"\r\n?|<br ?/?>", "\n"),
        (r"[^\S\n]+", " "),
        (r"：", ":"),
        (r"\\'", "'"),
        (r"(?<=\w) ?\\[ ,;] ?", " "),
        (r"^ ?```[\w-]* ?$|```|^ ?(?:-{3,}|\*{3,}|_{3,}) ?$", ""),
        (r"^ ?(?:#{1,6} |> ?(?=\D\D))", ""),
        (r"\$(\\(?:text|math)\w*\{[^{}]*\})\$", r"\1"),
        (r"\\(?:text|math)(?:bf|rm|it)?\{([^{}]*)\}", r"\1"),
        (r"\$*\\boxed\{((?:[^{}]|\{[^{}]*\})*)\}\$*", r"\nVastus: \1\n"),
        (r"\\[()\[\]]|\$\$|</?(?:p|u|span|div|code)>", ""),
        (r"\$(\w)\$", r"\1"),
        (rf"<{_ANSWER_KEY}>", "\nVastus: "),
        (rf"</{_ANSWER_KEY}>", "\n"),
        (rf'"{_JSON_KEY}" ?:\s*"((?:[^"\\\n]|\\.)*)"', r"\nVastus: \1\n"),
        (rf"'{_JSON_KEY}' ?:\s*'([^'\n]*)'", r"\nVastus: \1\n"),
        (r"</?(?:b|strong|em|i)>", "**"),
        (r"(?<!\w)(?<!\w\*)(\*{1,3}|_{1,2}|`)(?=[^\s*_])([^\n]{0,500}?[^\s*_])\1(?!\w)", rf"{BOLD_OPEN}\2{BOLD_CLOSE}"),
        (r"\*{2,}", ""),
        (rf"{BOLD_OPEN}([^{BOLD_CLOSE}]*?(?::|\bvastus|\banswer)[^{BOLD_CLOSE}]*){BOLD_CLOSE}", r"\1"),
        (rf"{BOLD_OPEN}([^{BOLD_CLOSE}]*){BOLD_CLOSE}(?=:)", r"\1"),
        (r"^ | $", ""),
    ]
]
_ESCAPE = re.compile(r"\\u([0-9a-fA-F]{4})")
_NOUN = r"(?:(?:lõpp|lühi)?vastus(?:eks|e?variant|e?variandiks)?|answer|vastaus|antwort|ответ)"
_SURE = r"(?:õige|õigeks|õigeim|lõplik|korrektne|parim|minu|final|correct|right|best|my|oikea)"
_AFTER_ALL = r"(?:seega|järelikult|ikkagi|siiski|hoopis|tegelikult|therefore|thus|actually)"
_IS = rf"(?:on|oleks|peaks olema|is|would be|should be)\b(?: (?:siis|{_AFTER_ALL})\b)?"
_MARK = r"(?: ?\([^()\n]{0,30}\))?(?: ?[:=→]| ?->| [–—-](?= )|[–—]|$)"
_NOT_WRONG = r"(?<!vale )(?<!wrong )(?<!incorrect )(?<!teine )(?<!võimalik )(?<!alternatiivne )(?<!alternative )"
_FIRM_LABEL = re.compile(
    rf"(?:\b{_SURE} (?:{_NOUN}|variant|valik|option|choice)(?: {_IS}(?: ?:)?|{_MARK})"
    rf"|\b{_NOUN} (?:on|is) {_AFTER_ALL}\b|\b{_AFTER_ALL},? (?:on (?:{_SURE} )?{_NOUN}(?= )"
    rf"|(?:the )?{_NOUN} {_IS}(?! ?:))"
    rf"|{_NOT_WRONG}\b{_NOUN}(?: {_IS} ?:|(?: ?\([^()\n]{{0,30}}\))?(?: ?[:=→]| ?->| [–—-](?= )))|^{_NOUN}$)",
    re.I | re.M,
)
_LOOSE_LABEL = re.compile(rf"{_NOT_WRONG}\b{_NOUN} {_IS}", re.I)
_NEXT_QUESTION = re.compile(r"^(?:(?:testi |järgmine )?küsimus|question|ülesanne|fraas|phrase)(?: \d+)?:", re.I | re.M)
LIST_MARK = re.compile(r"^(?:[-*•–—]|\d{1,2}[.)]) ")
ARROW = re.compile(r" ?(?:→|->|=>|⇒|➡) ?")
COURTESY = re.compile(
    r"^(?:(?:muidugi|loomulikult|kindlasti|hea meelega|selge|olgu|hästi|tere|hea küsimus|sure|certainly|of course|okay)"
    r"(?:[!.]\s+|, ))+",
    re.I,
)
EXPLANATION = re.compile(
    r"(?:^|(?<=[.!?] ))\(?(?:selgitus\w*|põhjendus|perustelu\w*|selitys|märkus|parandused|muudatused|kommentaar"
    r"|explanation|note|changes)(?: ?:|$)",
    re.I | re.M,
)
SECOND_THOUGHT = re.compile(
    r"(?:^|[.,!?…–—] ?)(?:ei,|(?:ei |aga |but )?(?:oot(?:a|ke|-oot)?|tegelikult|parandan|parandus(?=:)|vabandust"
    r"|eksisin|wait|actually|sorry|correction(?=:))\b)",
    re.I | re.M,
)
REFUSAL = re.compile(
    r"\bei (?:oska|tea|saa\b.{0,40}vasta|suuda)|\b(?:don.t|do not) know|\b(?:can.?t|cannot|unable to) "
    r"(?:answer|help|determine|tell)|\bükski\b|\bnone of\b",
    re.I,
)


def is_cut_off(reply: str) -> bool:
    """Whether the reply ends inside its reasoning."""
    return bool(_THOUGHT_OPENS.search(_THOUGHT_CLOSES.split(reply)[-1]))


def without_reasoning(reply: str) -> str:
    *before, after = _THOUGHT_CLOSES.split(reply)
    if _THOUGHT_OPENS.search(after):
        return ""
    # Some models answer first and reason afterwards.
    if before and not after.strip() and (opening := _THOUGHT_OPENS.search(before[0])):
        return before[0][: opening.start()]
    return after


def unmarked(text: str) -> str:
    """Text without Markdown, LaTeX, tags and odd spaces. An answer in a tag, a box or JSON gets the usual label."""
    text = _ESCAPE.sub(lambda code: chr(int(code[1], 16)), text).encode(errors="replace").decode()
    text = unicodedata.normalize("NFC", text)
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    return text.strip()


def final_text(reply: str) -> str:
    return COURTESY.sub("", unmarked(without_reasoning(reply)))


def unbolded(text: str) -> str:
    return text.replace(BOLD_OPEN, "").replace(BOLD_CLOSE, "")


def labelled(text: str) -> list[str]:
    """What follows each `Vastus:` or its like, the one that stands first: a later answer overrules an earlier."""
    if (first := _FIRM_LABEL.search(text)) and (question := _NEXT_QUESTION.search(text, first.end())):
        text = text[: question.start()]
    labels = [*_LOOSE_LABEL.finditer(text), *_FIRM_LABEL.finditer(text)]
    return [rest for label in reversed(labels[-MAX_LABELS:]) if (rest := text[label.end() :].strip())]


def lines_of(text: str) -> list[str]:
    return [line.strip() for line in text.split("\n") if line.strip()]


def bare(text: str) -> str:
    """Text without the quotes, brackets, closing punctuation and emoji around it."""

    def is_wrapping(char: str) -> bool:
        return char in f"{QUOTES} .,;:!…*_`{{}}[]<>" or (unicodedata.category(char) == "So" and char != "°")

    text = unbolded(text)
    text = text.strip("".join(filter(is_wrapping, set(text))))
    return bare(text[1:-1]) if re.fullmatch(r"\([^()]*\)", text) else text


def same_form(text: str) -> str:
    """For comparing words: case, spacing and the look of hyphens and apostrophes do not count. Spelling does."""
    text = unicodedata.normalize("NFC", text).translate(str.maketrans("‐‑–−’", "----'"))
    return " ".join(bare(text).casefold().split())
