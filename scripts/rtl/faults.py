"""The faults that can be planted in a text of SystemVerilog, each a change of a few characters."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from rtl.logic import Signal, logic, signals
from rtl.source import GENERATED, Token

OTHER_OPERATORS = {
    "+": ["-"], "-": ["+"], "*": ["+"], "/": ["*"], "+=": ["-="], "-=": ["+="],
    "&": ["|"], "|": ["&"], "^": ["&", "|"], "&&": ["||"], "||": ["&&"],
    "&=": ["|="], "|=": ["&="], "<<": [">>"], ">>": ["<<"], ">>>": ["<<"], "<<=": [">>="],
    "==": ["!="], "!=": ["=="], "<": ["<=", ">"], "<=": ["<", ">"], ">": [">=", "<"],
    ">=": [">", "<"],
}
RADIXES = {"b": (2, "b"), "d": (10, "d"), "h": (16, "X")}
NEGATING_FUNCTIONS = ("negate", "magnitude")
BEFORE_AN_OPERAND = ("return", "else")


class Edit(NamedTuple):
    start: int
    end: int
    text: str


class Fault(NamedTuple):
    file: str
    owner: str  # as in a Statement
    edit: Edit

    def planted_in(self, text: str) -> str:
        return text[:self.edit.start] + self.edit.text + text[self.edit.end:]

    def line_in(self, text: str) -> int:
        return text.count("\n", 0, self.edit.start) + 1

    def before_and_after(self, text: str) -> tuple[str, str]:
        """The lines that it touches, each time as one."""
        start = text.rfind("\n", 0, self.edit.start) + 1
        rest = len(text[self.edit.end:].partition("\n")[2])
        before, after = (" ".join(version[start:len(version) - rest].split())
                         for version in (text, self.planted_in(text)))
        return before, after


class Mutant(NamedTuple):
    name: str
    fault: Fault


def other_numbers(word: str) -> list[str]:
    if word in ("'0", "'1"):
        return ["'1" if word == "'0" else "'0"]
    if word.isdecimal():
        return [str(value) for value in (int(word) - 1, int(word) + 1) if value >= 0]
    if sized := re.fullmatch(r"(\d+)('s?)([bdh])(\w+)", word):
        radix, style = RADIXES[sized[3]]
        return [f"{sized[1]}{sized[2]}{sized[3]}{int(sized[4], radix) ^ 1 << bit:{style}}"
                for bit in range(int(sized[1]))]
    return []


def is_nonblocking_assignment(tokens: list[Token], i: int) -> bool:
    return tokens[i].text == "<=" and tokens[i].depth == 0 and not any(
        token.depth == 0 and token.text in ("=", "<=", "return") for token in tokens[:i])


def ends_operand(word: str) -> bool:
    return bool(re.search(r"[\w)\]}]$", word)) and word not in BEFORE_AN_OPERAND


def other_words(tokens: list[Token], i: int, peers: dict[str, list[str]]) -> list[str]:
    word = tokens[i].text
    previous = tokens[i - 1].text if i else ""
    following = tokens[i + 1].text if i + 1 < len(tokens) else ""
    if word in ("!", "~", *NEGATING_FUNCTIONS) or word == "-" and not ends_operand(previous):
        return [""]
    if word in OTHER_OPERATORS:
        return [] if is_nonblocking_assignment(tokens, i) else OTHER_OPERATORS[word]
    if following == "'":  # a cast's width, which is like a declaration's
        return []
    is_field = previous == "." or following == ":" and previous in ("{", ",")
    is_target = following == "=" or following == "<=" and is_nonblocking_assignment(tokens, i + 1)
    return other_numbers(word) or ([] if is_field or is_target else peers.get(word, []))


def end_of_operand(tokens: list[Token], start: int) -> int:
    """The index of the token after the operand that starts here."""
    depth, open_choices = tokens[start].depth, 0
    for i, token in enumerate(tokens[start:], start):
        if token.depth == depth:
            open_choices += (token.text == "?") - (token.text == ":")
        if token.depth < depth or open_choices < 0 or (
                token.depth == depth and token.text in (",", ";")):
            return i
    return len(tokens)


def swapped_branches(text: str, tokens: list[Token], i: int) -> list[Edit]:
    if tokens[i].text == "if":
        start, end = tokens[i + 2].start, tokens[end_of_operand(tokens, i + 2) - 1].end
        return [Edit(start, end, f"!({text[start:end]})")]
    colon = end_of_operand(tokens, i + 1)
    start, end = tokens[i + 1].start, tokens[end_of_operand(tokens, colon + 1) - 1].end
    first, second = text[start:tokens[colon - 1].end], text[tokens[colon + 1].start:end]
    return [Edit(start, end, f"{second} : {first}")]


def peers_in(declared: list[Signal], function: str) -> dict[str, list[str]]:
    """For each signal of a function, or of the module, the others there of the same type."""
    types = {signal.name: signal.type for signal in declared if signal.function == function}
    return {name: [other for other in types if other != name and types[other] == types[name]]
            for name in types}


def places(file: str, text: str) -> Iterator[list[Fault]]:
    """For each place in the logic that can be changed, the ways to change it."""
    declared = signals(text)
    for tokens, owner, function in logic(text):
        peers = peers_in(declared, function)
        for i, token in enumerate(tokens):
            if token.text in ("if", "?"):
                edits = swapped_branches(text, tokens, i)
            else:
                edits = [Edit(token.start, token.end, word)
                         for word in other_words(tokens, i, peers)]
            if edits:
                yield [Fault(file, owner, edit) for edit in edits]


def shuffled_mutants(texts: dict[str, str], seed: int) -> list[Mutant]:
    """One for every place. A hash of its line gives its name, its fault and its turn, so that
    editing other lines changes none of them."""
    seen: Counter[tuple[str, ...]] = Counter()
    mutants = {}
    for file, text in texts.items():
        for ways in places(file, text) if file != GENERATED else ():
            place = file, *ways[0].before_and_after(text)
            seen[place] += 1
            digest = hashlib.sha256(ascii((seed, place, seen[place])).encode()).digest()
            mutants[digest] = Mutant(digest[-4:].hex(), ways[digest[-5] % len(ways)])
    return [mutants[digest] for digest in sorted(mutants)]
