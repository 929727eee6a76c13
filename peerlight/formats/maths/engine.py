"""MathJax's TeX parser, run by QuickJS inside this process. Its JavaScript can reach no file and no network."""

import json
import os
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from importlib.resources import files

import quickjs

from peerlight.formats.maths.macros import MACROS

# Each comes after those that it needs. `physics` is left out because it redefines \div and \Re, and `html` and
# `action` because they make links and attributes.
EXTENSIONS = (
    *("ams", "newcommand", "amscd", "boldsymbol", "braket", "enclose", "cancel", "color", "extpfeil", "gensymb"),
    *("mathtools", "mhchem", "textmacros", "textcomp", "unicode", "upgreek"),
)
SECONDS = 1.0
MEMORY_BYTES = 32 * 2**20
STACK_BYTES = 2**20
# MathJax keeps a little of every parser that it has made.
FORMULAS_PER_CONTEXT = 2000


class TexError(ValueError):
    """The formula is not valid TeX, or is past a limit."""


class RunawayError(TexError):
    """The formula took too much time or memory."""


def parse(tex: str, display: bool, macros: str) -> str:
    """MathJax's own MathML 3. `macros` has TeX to read first, in parts that are separated by NUL."""
    engine = _engine_of(os.getpid())
    return engine.thread.submit(engine.parse, tex, display, macros).result()


def _scripts() -> list[str]:
    components = ["core", "input/tex-base", *(f"input/tex/extensions/{name}" for name in EXTENSIONS)]
    theirs, ours = files("mathjax") / "static/mathjax/es5", files(__package__)
    return [
        "var global = globalThis, MathJax = { _: {} };",
        *((theirs / f"{name}.js").read_text("utf-8") for name in components),
        *((ours / name).read_text("utf-8") for name in ("siunitx.js", "mathjax.js")),
    ]


class _Engine:
    """A QuickJS context may be used only by the thread that made it, so it has one of its own."""

    def __init__(self) -> None:
        self.thread = ThreadPoolExecutor(1, "maths")
        self._context: quickjs.Context | None = None
        self._formulas = 0

    def parse(self, tex: str, display: bool, macros: str) -> str:
        if self._context is None or self._formulas >= FORMULAS_PER_CONTEXT:
            self._context, self._formulas = _new_context(), 0
        self._formulas += 1
        try:
            return str(self._context.get("toMathML")(tex, display, macros))
        except (quickjs.JSException, UnicodeError) as error:
            kind, _, reason = str(error).partition("\n")[0].partition(": ")
            if kind == "SyntaxError":
                raise TexError(reason) from None
            self._context = None  # it was stopped midway
            raise RunawayError(reason) from None


def _new_context() -> quickjs.Context:
    context = quickjs.Context()
    for script in _scripts():
        context.eval(script)
    context.get("start")(json.dumps(EXTENSIONS), json.dumps(MACROS))
    context.set_time_limit(SECONDS)
    context.set_memory_limit(MEMORY_BYTES)
    context.set_max_stack_size(STACK_BYTES)
    return context


@cache
def _engine_of(process_id: int) -> _Engine:
    """By process, since a forked one inherits the engine but not its thread."""
    return _Engine()
