"""How scores depart from the standard scale and centre. Each text completes "behaves as if"."""

import numpy as np

from .evidence import Directions
from .model import Model


def departures(found: Directions, model: Model, any_departure: bool) -> list[str]:
    """Well-known other scales and centres, and with `any_departure` unknown ones too."""
    n, scatter = len(model.data.y), model.scatters.sum(axis=0)
    texts: list[str | None] = []
    if not np.allclose(found.variances(model.shared_covariance), 1, rtol=1e-7):
        scales = {
            "the coefficients had length 1": np.eye(len(scatter)),
            "scaling by the scatter W, not the covariance S": scatter,
            "dividing by n in the scale of the scores": scatter / n,
            "dividing by n - 1 in the scale of the scores": scatter / (n - 1),
            "dividing by n - G in the scale of the scores": scatter / (n - len(model.means)),
        }
        unknown = "the scores had a scale of their own" if any_departure else None
        texts.append(
            next((text for text, metric in scales.items() if np.allclose(found.variances(metric), 1)), unknown)
        )
    if not found.is_centred_at(model.centre):
        centres = {
            "the scores were not centred at all": 0 * model.centre,
            "centring on the plain mean of the class means": model.means.mean(axis=0),
            "centring on the mean of all rows, whatever the priors": model.data.X.mean(axis=0),
        }
        unknown = "the scores had a centre of their own" if any_departure else None
        texts.append(next((text for text, centre in centres.items() if found.is_centred_at(centre)), unknown))
    return [text for text in texts if text]
