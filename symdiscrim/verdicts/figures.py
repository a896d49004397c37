"""What is wrong with a printed figure."""

from __future__ import annotations

from fractions import Fraction
from typing import TYPE_CHECKING

from ..terms import Op, Term, build

if TYPE_CHECKING:
    from ..refute import Example


def _true_value(statement: Term, example: Example) -> Fraction | None:
    if statement.op is not Op.APPROX or statement.has(Op.SYMBOL):
        return None
    shown = example.value(statement.args[0])
    try:
        return Fraction(shown.replace("…", "")) if isinstance(shown, str) else None
    except ValueError:
        return None


def rounded_figure(statement: Term, example: Example) -> str | None:
    """In LaTeX, what the left side of a numerical approximation rounds to at the digits printed."""
    value = _true_value(statement, example)
    if value is None:
        return None
    figure = statement.args[1]
    digits, _, exponent = figure.data.rstrip("%").partition("e")
    places = len(digits.partition(".")[2])
    units = value / build.last_digit(figure)
    whole = f"{int(abs(units) + Fraction(1, 2)):0{places + 1}}"
    text = "-" * (units <= -0.5) + (f"{whole[:-places]}.{whole[-places:]}" if places else whole)
    return text + rf" \times 10^{{{exponent}}}" * bool(exponent) + r"\%" * figure.data.endswith("%")


def about_figure(statement: Term, example: Example) -> str | None:
    value = _true_value(statement, example)
    if value is None:
        return None
    figure = statement.args[1]
    unit = build.last_digit(figure)
    message = f"the value rounds to {rounded_figure(statement, example)}".replace(r"\%", "%")
    is_cut_off = int(value / unit) * unit == figure.args[0].data
    return (
        f"{message}; the figure {figure.data} was cut off, not rounded"
        if is_cut_off
        else f"{message}, not {figure.data}"
    )
