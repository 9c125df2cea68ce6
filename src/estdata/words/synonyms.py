"""WordNet's synonyms for another dictionary's sense."""

from estdata.words.faults import lemmas
from estdata.words.senses import Sense
from estdata.words.wordnet import WordNet

MIN_OVERLAP = 0.5


def matching_synonyms(sense: Sense, wordnet: WordNet) -> list[str]:
    """Those of the one WordNet sense that shares a synonym or half of the definition; with no such sense, none.

    A word's only sense in WordNet is no match by itself: the dictionary may mean another.
    """
    own = lemmas(sense.definitions)

    def matches(other: Sense) -> bool:
        if sense.pos and other.pos != sense.pos:
            return False
        theirs = lemmas(other.definitions)
        shared = len(own & theirs)
        alike = shared >= 2 and 2 * shared >= MIN_OVERLAP * (len(own) + len(theirs))
        return alike or bool(set(sense.synonyms) & set(other.words) - {sense.word})

    found = [other for other in wordnet.senses_of(sense.word) if matches(other)]
    return [word for word in found[0].words if word not in sense.words] if len(found) == 1 else []
