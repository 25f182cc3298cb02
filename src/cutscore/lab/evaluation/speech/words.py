"""How right the words of found sentences are, and their times."""

import re

import numpy as np

from cutscore.analysis.speech.transcript import Word
from cutscore.core import Floats
from cutscore.lab.evaluation.speech.scenes import Line


def plain_words(text: str) -> list[str]:
    """In lower case, without punctuation. Numbers stay as they were written, so "5" for "five" is an error."""
    return [plain for word in text.lower().replace("-", " ").split() if (plain := re.sub(r"\W", "", word))]


def word_errors(said: list[str], heard: list[str]) -> int:
    """The fewest words to put in, take out or replace, to turn one into the other."""
    costs = list(range(len(heard) + 1))
    for word in said:
        above, costs = costs, [costs[0] + 1]
        for place, other in enumerate(heard):
            costs.append(min(above[place] + (word != other), above[place + 1] + 1, costs[-1] + 1))
    return costs[-1]


def time_errors(line: Line, words: list[Word]) -> Floats:
    """(words, 2): how late each word's start and end are, if the line's are known and as many words were heard."""
    times = [span.split("-") for span in line.row.get("word_times", "").split()]
    if not times or len(times) != len(words):
        return np.zeros((0, 2))
    return np.array([(word.start, word.end) for word in words]) - np.array(times, float) - line.offset
