"""Formulas over columns, such as `margin < 20`. They are written as in Python, but never run.

Every value is a float, with 1 and 0 for true and false. One that does not exist, as after a
division by zero, is NaN and stays so through every later step, comparisons included.
"""

import ast
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import lru_cache, reduce
from typing import Any

import numpy as np

from simstats.errors import InputError, quote, unknown
from simstats.inputs.values import plain

LONGEST_FORMULA = 1000  # characters
MOST_NODES = 300
LARGEST_VALUE = 1e100  # so that sums of squares stay finite
SIGNS = str.maketrans({"≤": "<=", "≥": ">=", "≠": "!=", "−": "-", "×": "*", "÷": "/"})
TRUTHS = {"true": 1.0, "false": 0.0}

ARITHMETIC: dict[type, Any] = {ast.Add: np.add, ast.Sub: np.subtract, ast.Mult: np.multiply}
ARITHMETIC |= {ast.Div: np.divide, ast.FloorDiv: np.floor_divide, ast.Mod: np.mod}
ARITHMETIC |= {ast.Pow: np.power, ast.USub: np.negative, ast.UAdd: np.positive}
COMPARISONS: dict[type, Any] = {ast.Lt: np.less, ast.LtE: np.less_equal, ast.Eq: np.equal}
COMPARISONS |= {ast.Gt: np.greater, ast.GtE: np.greater_equal, ast.NotEq: np.not_equal}
OF_ONE: dict[str, Any] = {"abs": np.abs, "round": np.rint, "sqrt": np.sqrt, "log": np.log}
OF_SEVERAL: dict[str, Any] = {"min": np.minimum, "max": np.maximum}
INSTEAD: dict[type, str] = {
    ast.BitAnd: "Write 'and' for &.",
    ast.BitOr: "Write 'or' for |.",
    ast.Invert: "Write 'not' for ~.",
    ast.BitXor: "Write ** for a power.",
    ast.Tuple: "Write a decimal with a point, and one formula at a time.",
}
ALLOWED = (
    "A formula may have metrics, numbers, + - * / // % **, comparisons such as <= and ==, and, or, "
    f"not, 'A if CONDITION else B', and {', '.join([*OF_ONE, *OF_SEVERAL])}."
)

Lookup = Callable[[str], Any]


@dataclass(frozen=True)
class Formula:
    """A formula that was checked, and the names that it reads."""

    tree: ast.expr
    names: tuple[str, ...]

    def values(self, lookup: Lookup) -> np.ndarray:
        """The formula worked out, given each name's column or number."""
        with np.errstate(all="ignore"):
            return _value(self.tree, lookup)

    def is_rate(self, rates: Collection[str]) -> bool:
        """Whether it is always true or false, given the names that are."""
        return _is_rate(self.tree, {*rates, *TRUTHS})


@lru_cache(maxsize=1024)
def read_formula(text: str) -> Formula:
    """The formula that some text states, or an InputError.

    >>> read_formula("0 < Margin <= 20").values({"margin": [0, 20, 21]}.get).tolist()
    [0.0, 1.0, 0.0]
    """
    too_long = InputError("The formula is too long. Define its parts as metrics of their own.")
    if len(text) > LONGEST_FORMULA:
        raise too_long
    try:
        tree = ast.parse(" ".join(text.lower().translate(SIGNS).split()), mode="eval").body
    except (SyntaxError, ValueError):
        raise InputError(f"Cannot read the formula {quote(text)}. {ALLOWED}") from None
    except (RecursionError, MemoryError):
        raise too_long from None
    if sum(isinstance(node, ast.expr) for node in ast.walk(tree)) > MOST_NODES:
        raise too_long
    names: dict[str, float] = {}
    Formula(tree, ()).values(lambda name: names.setdefault(name, 1))  # visits and checks each node
    return Formula(tree, tuple(names))


def _value(node: ast.expr, lookup: Lookup) -> np.ndarray:
    def of(child: ast.expr) -> np.ndarray:
        return _value(child, lookup)

    match node:
        case ast.Constant(int(number) | float(number)) if number < LARGEST_VALUE:
            return np.asarray(number, np.float64)
        case ast.Name(name):
            return np.asarray(TRUTHS[name] if name in TRUTHS else lookup(plain(name)), np.float64)
        case ast.UnaryOp(ast.Not(), operand):
            return _choose(of(operand), 0.0, 1.0)
        case ast.UnaryOp(sign, operand) if type(sign) in ARITHMETIC:
            return _apply(ARITHMETIC[type(sign)], of(operand))
        case ast.BinOp(left, sign, right) if type(sign) in ARITHMETIC:
            return _apply(ARITHMETIC[type(sign)], of(left), of(right))
        case ast.BoolOp(sign, parts):
            return reduce(_both if isinstance(sign, ast.And) else _either, map(of, parts))
        case ast.Compare(first, signs, others) if all(type(each) in COMPARISONS for each in signs):
            sides = [of(each) for each in (first, *others)]
            tests = [COMPARISONS[type(each)] for each in signs]
            return reduce(_both, map(_apply, tests, sides, sides[1:]))
        case ast.IfExp(condition, chosen, otherwise):
            return _choose(of(condition), of(chosen), of(otherwise))
        case ast.Call(ast.Name(name), arguments, []):
            return _call(name, [of(each) for each in arguments])
    advice = INSTEAD.get(type(getattr(node, "op", node)), ALLOWED)
    raise InputError(f"Cannot work out {quote(ast.unparse(node))}. {advice}")


def _call(name: str, arguments: list[np.ndarray]) -> np.ndarray:
    if name in OF_ONE and len(arguments) == 1:
        return _apply(OF_ONE[name], *arguments)
    if name in OF_SEVERAL and len(arguments) > 1:
        return reduce(OF_SEVERAL[name], arguments)
    if name in OF_ONE or name in OF_SEVERAL:
        raise InputError(f"{name} takes {'one value' if name in OF_ONE else 'two or more values'}.")
    raise unknown("function", name, [*OF_ONE, *OF_SEVERAL])


def _apply(function: Any, *arguments: np.ndarray) -> np.ndarray:
    result = np.asarray(function(*arguments), np.float64)
    is_valid = abs(result) < LARGEST_VALUE
    for each in arguments:
        is_valid &= ~np.isnan(each)
    return result if is_valid.all() else np.where(is_valid, result, np.nan)


def _choose(condition: np.ndarray, chosen: Any, otherwise: Any) -> np.ndarray:
    return np.where(np.isnan(condition), np.nan, np.where(condition != 0, chosen, otherwise))


def _both(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return _choose(first, second, 0.0)


def _either(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return _choose(first, first, second)


def _is_rate(node: ast.expr, rates: Collection[str]) -> bool:
    match node:
        case ast.Compare() | ast.UnaryOp(ast.Not()) | ast.Constant(0 | 1):
            return True
        case ast.Name(name):
            return plain(name) in rates
        case ast.BoolOp(ast.And(), [*_, last]):
            return _is_rate(last, rates)
        case ast.BoolOp(ast.Or(), parts):
            return all(_is_rate(part, rates) for part in parts)
        case ast.IfExp(_, one, other) | ast.BinOp(one, ast.Mult(), other):
            return _is_rate(one, rates) and _is_rate(other, rates)
        case ast.BinOp(ast.Constant(1), ast.Sub(), other):
            return _is_rate(other, rates)
    return False
