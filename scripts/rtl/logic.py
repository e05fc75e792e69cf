"""Tells the RTL's logic, where a fault may be planted, from the rest of its text."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rtl.source import Statement, Token, statements

TYPE = re.compile(r"logic|bit|int|\w+_[te]")
QUALIFIERS = ("input", "output", "localparam", "parameter", "automatic", "signed", "unsigned")
NO_LOGIC = ("module", "package", "import", "typedef", "function")
# An assertion, a refusal of bad parameters, or a sink for signals that the linter finds unused.
ONLY_A_CHECK = re.compile(r"assert|assume|\$fatal|\$error|unused_\w*")
# From this comment to the end of a module, all is there only for the assertions.
ASSERTIONS = re.compile(r"// Assertions\b.*?\bendmodule\b", re.DOTALL)


class Signal(NamedTuple):
    name: str
    type: str
    function: str  # or empty


def is_declaration(statement: Statement) -> bool:
    first = statement.words[0]
    return first in QUALIFIERS or bool(TYPE.fullmatch(first))


def logic_in(statement: Statement) -> list[Token]:
    """Of a declaration, only the value counts: a wider signal would behave the same."""
    words = statement.words
    if words[0] in NO_LOGIC or any(map(ONLY_A_CHECK.fullmatch, words)):
        return []
    if is_declaration(statement):
        return statement.tokens[words.index("="):] if "=" in words else []
    return statement.tokens


def without_widths(tokens: list[Token]) -> list[Token]:
    """The operand of $bits declares a width, and carries no value."""
    kept: list[Token] = []
    for token in tokens:
        if len(kept) < 2 or kept[-2].text != "$bits" or token.depth <= kept[-2].depth:
            kept.append(token)
    return kept


def logic(text: str) -> Iterator[Statement]:
    """Each statement that has some, cut down to it."""
    skipped = [range(*match.span()) for match in ASSERTIONS.finditer(text)]
    for statement in statements(text):
        tokens = without_widths(logic_in(statement))
        if tokens and not any(tokens[0].start in span for span in skipped):
            yield statement._replace(tokens=tokens)


def declared_in(statement: Statement) -> Iterator[Signal]:
    """Ports and a function's arguments too."""
    words = " ".join(statement.words)
    declaration = rf"\b((?:{TYPE.pattern})(?: signed| unsigned)?(?: \[ [^]]* \])*)" \
                  r" (\w+(?: , \w+(?= [,;]))*) [,;=)]"
    for match in re.finditer(declaration, words):
        yield from (Signal(name, match[1], statement.function) for name in match[2].split(" , "))


def signals(text: str) -> list[Signal]:
    """Those that carry data: no constants, clock or reset, and none that serve only checks."""
    return [signal for statement in statements(ASSERTIONS.sub("endmodule", text))
            if statement.words[0] != "typedef" for signal in declared_in(statement)
            if signal.name.islower() and signal.name not in ("clk_i", "rst_ni")
            and not ONLY_A_CHECK.fullmatch(signal.name)]
