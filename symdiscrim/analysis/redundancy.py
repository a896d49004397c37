"""Variables that say nothing which the others do not, so that leaving them out loses nothing."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from .rank import explaining, first_dependent

if TYPE_CHECKING:
    from .sample import Sample


def redundant_variables(sample: Sample, constants_only: bool) -> dict[str, str]:
    """Why each can go, by name: it is constant, or a linear function of variables before it.

    One that is so only within groups separates them perfectly. It stays, and the fit will name it.
    """
    arithmetic, names = sample.arithmetic, sample.variables
    within, spare_rows = sample.pooled.scatter, int(sample.sizes.sum()) - sample.G
    total = sample.total_over_df
    noise = sample.noise / arithmetic.sqrt(sample.n - sample.G) + total.spreads * arithmetic.resolution
    constant = (within.spreads <= sample.noise) & (total.spreads <= noise)
    found = {names[at]: "is constant" for at in np.flatnonzero(constant)}
    kept = np.flatnonzero(~constant).tolist()
    while kept and not constants_only:
        first = kept[: spare_rows + 1]  # so many are never independent
        if (dependent := first_dependent(within.only(first), sample.noise[first], arithmetic)) is None:
            break
        so_far = kept[: dependent[0] + 1]
        overall = first_dependent(total.only(so_far), noise[so_far], arithmetic)
        if overall is None or overall[0] != dependent[0]:
            break
        earlier = [names[at] for at in so_far[:-1]]
        found[names[kept.pop(dependent[0])]] = f"is a linear function of {explaining(earlier, overall[1])}"
    return found
