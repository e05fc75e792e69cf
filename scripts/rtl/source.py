"""Reads SystemVerilog as tokens and statements, which is enough to tell what uses what."""

import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

TOP = "rasterizer"
OPERATORS = ("float_add", "float_mul", "float_div", "int_to_float", "float_to_int")
GENERATED = "raster_pkg.sv"

TOKEN = re.compile(r"""
    //[^\n]* | /\*.*?\*/ | "(?:\\.|[^"\\])*"
  | \d*'s?[bdh][\da-fA-F_]+ | '[01] | [$`]?\w+
  | <<<?=? | >>>?=? | [=!]==? | [-+*&|^<>]= | && | \|\| | \*\* | \+\+ | -- | [-+:]: | \S
""", re.VERBOSE | re.DOTALL)
# A constant, a call or an instance, among words with blanks between. A field of that name is none.
MENTION = re.compile(r"(?<!\. )\b([A-Z]\w*|\w+(?= [(#]| \w+ \())")
OPENERS, CLOSERS = ("(", "[", "{"), (")", "]", "}")
BOUNDARIES = (";", "begin", "end", "endfunction", "endcase", "endmodule", "endpackage")


class Token(NamedTuple):
    text: str
    start: int
    depth: int  # of the brackets around it

    @property
    def end(self) -> int:
        return self.start + len(self.text)


class Statement(NamedTuple):
    """Up to a semicolon or the edge of a block, so `if (a) b <= c;` is one."""
    tokens: list[Token]
    owner: str  # the module, or in a package the function or constant
    function: str  # or empty

    @property
    def words(self) -> list[str]:
        return [token.text for token in self.tokens]


def tokenize(text: str) -> Iterator[Token]:
    depth = 0
    for match in TOKEN.finditer(text):
        if not match[0].startswith(("//", "/*")):
            depth -= match[0] in CLOSERS
            yield Token(match[0], match.start(), depth)
            depth += match[0] in OPENERS


def split(text: str) -> Iterator[list[Token]]:
    tokens: list[Token] = []
    for token in tokenize(text):
        tokens.append(token)
        is_block_name = len(tokens) == 2 and tokens[0].text == ":"
        in_module_header = tokens[0].text == "module" and len(tokens) > 4 and (
            tokens[-5].text == "import")
        if is_block_name:
            tokens = []
        elif token.depth == 0 and token.text in BOUNDARIES and not in_module_header:
            yield tokens
            tokens = []


def word_before(tokens: list[Token], mark: str) -> str:
    return next((before.text for before, token in zip(tokens, tokens[1:])
                 if token.text == mark and token.depth == 0), "")


def statements(text: str) -> Iterator[Statement]:
    module = function = ""
    for tokens in split(text):
        first = tokens[0].text
        if first == "module" and len(tokens) > 1:
            module = tokens[1].text
        elif first == "function":
            function = word_before(tokens, "(")
        yield Statement(tokens, module or function or word_before(tokens, "="), function)
        module = "" if first == "endmodule" else module
        function = "" if first == "endfunction" else function


def read_source(path: Path) -> str:
    """With every byte kept, whatever the encoding and the line ends."""
    return path.read_bytes().decode("utf-8-sig", "surrogateescape")


def write_source(path: Path, text: str) -> None:
    path.write_bytes(text.encode("utf-8", "surrogateescape"))


class Design:
    """A folder of RTL."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        paths = [path for path in folder.iterdir()
                 if path.suffix in (".sv", ".v") and not path.name.startswith(".")]
        paths.sort(key=lambda path: (not path.name.endswith("_pkg.sv"), path.name))
        self.texts = {path.name: read_source(path) for path in paths}  # in the order to compile
        self.parameters: dict[str, list[str]] = {}  # of each module
        mentions: dict[str, list[str]] = {}
        for text in self.texts.values():
            for statement in statements(text):
                line = " ".join(statement.words)
                mentions.setdefault(statement.owner, []).extend(MENTION.findall(line))
                if statement.words[0] == "module":
                    self.parameters[statement.owner] = re.findall(r"(\w+) =", line)
        self.uses = {owner: [name for name in names if name in mentions and name != owner]
                     for owner, names in mentions.items()}
        self.units = [name for name in self.uses.get(TOP, []) if name in self.parameters]

    def parts(self, owner: str, leaves: tuple[str, ...] = ()) -> set[str]:
        """The owner and all that it uses, directly or not, without looking into the leaves."""
        found, waiting = {owner}, [owner]
        while waiting:
            fresh = set(self.uses.get(waiting.pop(), [])) - found
            found |= fresh
            waiting += fresh - set(leaves)
        return found

    def copy_to(self, folder: Path) -> None:
        """With any files that the sources include."""
        shutil.copytree(self.folder, folder, ignore=shutil.ignore_patterns(".*"),
                        copy_function=shutil.copyfile)
        folder.chmod(0o700)
