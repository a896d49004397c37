"""Spellings that can be read in two ways."""

from enum import Enum


class Doubt(Enum):
    """Each value says what the other reading is, in words for the user."""

    FUNCTION_SCOPE = "a function with no brackets round its whole argument was read with its other scope"
    FUNCTION_POWER = "the power after a logarithm's brackets was read as part of its argument"
    SUM_SCOPE = "a sum was read as running past a + or -, since its index is used there; brackets would say so"
    LETTER_POWER = "^T or ^t was read in the other way: as a transpose, or as a power with that scalar"
    SECOND_INDEX = "a sum with a condition on two indices was read in the other way: over one of them, or over both"
    SLASH = "a / b c was read as a / (b c)"
    DERIVATIVE_SCOPE = "a derivative of a bracket was read as ending with that bracket"
    ENTRY_POWER = "an entry with a power was read in the other way: as an entry of the power, or a power of the entry"
    PROPORTION = "the ratio was read as free of the density's argument, and not of the index"
    NORM_METRIC = "the norm with the subscript S was read as that in the inverse of S"
    PRODUCT_SCOPE = "a Kronecker or entrywise product was read as joining only the two factors next to its sign"
    ROW_GRADIENT = "a gradient was read as a row"


# The claim language fixes the reading of the rest.
OPEN_DOUBTS = frozenset(Doubt) - {Doubt.FUNCTION_POWER, Doubt.NORM_METRIC, Doubt.ROW_GRADIENT}
