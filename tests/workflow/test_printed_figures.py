"""Every figure that the teaching texts print, to the digits that they print."""

import json
from decimal import Decimal
from pathlib import Path

import numpy as np
import pytest

import symdiscrim as sd
from symdiscrim import datasets
from symdiscrim.evaluate import FLOAT
from symdiscrim.formulas import catalog

PRINTED = json.loads((Path(__file__).parents[1] / "data/reference/printed.json").read_text(encoding="utf-8"))
CORRECTIONS = {entry["key"]: entry["correct"] for entry in PRINTED["mismatches"] if entry["correct"] != "either sign"}


def leaves(tree, key=""):
    if isinstance(tree, dict):
        for name, item in tree.items():
            yield from leaves(item, f"{key}.{name}")
    elif isinstance(tree, list | tuple | np.ndarray):
        for position, item in enumerate(tree):
            yield from leaves(item, f"{key}[{position}]")
    else:
        yield key, tree


def reads_as(value, printed):
    if isinstance(value, str):
        return value == printed
    if value is None or printed == "NA":
        return value is None and printed == "NA"
    if printed.startswith("<"):
        return value < float(printed[1:])
    figure = Decimal(printed.replace(",", ".").removesuffix("%"))
    half_a_unit = Decimal(5).scaleb(figure.as_tuple().exponent - 1)
    return abs(Decimal(float(value)) * (100 if printed.endswith("%") else 1) - figure) <= half_a_unit


def desc(found):
    table = np.array(found["table"])
    return found["association"] | {
        "n": table.sum(),
        "rows": table.shape[0],
        "columns": table.shape[1],
        "counts_with_margins": found["counts_with_margins"],
        "percent_with_margins": found["shares_with_margins"],
        "row_percent": found["row_shares"],
        "column_percent": found["column_shares"],
    }


def rates(found, cells):
    """The fractions in the prose: some cells' shares of their rows, then the error rate and the accuracy."""
    table = np.array(found["table"])
    shares = [{"fraction": f"{table[g, h]}/{table[g].sum()}", "value": found["row_shares"][g][h]} for g, h in cells]
    wrong = table[~np.eye(len(table), dtype=bool)]
    for counts, value in ((wrong[wrong > 0], found["error_rate"]), (table.diagonal(), found["caret"]["accuracy"])):
        shares.append({"fraction": f"({'+'.join(map(str, counts))})/{table.sum()}", "value": value})
    return shares


def finance():
    linear, quadratic = (
        sd.analyze(datasets.path("finance"), "y", method=method).to_dict() for method in ("lda", "qda")
    )
    functions, cells = linear["classification_functions"], [(0, 0), (0, 1), (1, 0), (1, 1)]
    prose = {
        f"function_{g + 1}": {"constant": functions["constants"][g], "coefficients": functions["coefficients"][g]}
        for g in range(2)
    }
    return linear | {
        "means_4_digits": linear["means"],
        "lda": linear["lda"] | {"desc": desc(linear["confusion"]["lda"])},
        "qda": quadratic["qda"] | {"desc": desc(quadratic["confusion"]["qda"])},
        "prose": prose
        | {
            "function_2_minus_1": linear["difference"] | {"constant": linear["difference"]["constants"]},
            "priors": linear["priors"],
            "x4_means": np.array(linear["means"])[:, 3],
            "scaling": np.ravel(linear["lda"]["scaling"]),
            "centroids": np.ravel(linear["lda"]["centroids"]),
            "lda_rates": rates(linear["confusion"]["lda"], cells),
            "qda_rates": rates(quadratic["confusion"]["qda"], cells),
        },
    }


def iris():
    found = sd.analyze(datasets.path("iris"), "Species", seed=200).to_dict()
    signs = np.sign(found["lda"]["scaling"][0]) * np.sign(np.array(PRINTED["iris"]["lda"]["scaling"][0], float))
    scaling, scores = found["lda"]["scaling"] * signs, found["lda"]["scores"] * signs
    for name, key in {"resubstitution": "lda", "holdout": "lda_holdout", "leave_one_out": "lda_loo"}.items():
        part = found["confusion"][key]
        caret = part["caret"] | {"table_predicted_by_actual": np.transpose(part["table"])}
        found[name] = {"table": part["table"], "desc": desc(part), "caret": caret}
    found["holdout"] |= {"seed": found["split"]["seed"], "training_share": found["split"]["share"]}
    found["lda"] |= {"scaling": scaling, "scores": scores}
    found["prose"] = {
        "prior": found["priors"][0],
        "proportion_of_trace": found["lda"]["proportion_of_trace"],
        "scaling_1": scaling[:, 0],
        "scaling_2": scaling[:, 1],
        "scores_row_1": scores[0],
        "rates": rates(found["confusion"]["lda"], [(1, 1), (1, 2), (2, 2), (2, 1)]),
    }
    return found


def unbalanced():
    analysis = sd.analyze(datasets.path("unbalanced"), "type")
    low, high = sorted(analysis.cutoffs[name].score for name in ("midpoint", "zero"))
    return {"points_between_the_two_lines": np.count_nonzero((low < analysis.scores) & (analysis.scores < high))}


@pytest.mark.parametrize("text", [finance, iris, unbalanced])
def test_every_printed_figure_is_matched(text):
    ours = dict(leaves(text(), text.__name__))
    for key, printed in leaves(PRINTED[text.__name__], text.__name__):
        assert reads_as(ours[key], CORRECTIONS.get(key, printed)), (key, ours[key], printed)
        assert key not in CORRECTIONS or not reads_as(ours[key], printed), f"{key} is listed as a misprint"


def test_the_tutorials_seed_draws_its_training_rows():
    holdout = sd.analyze(datasets.path("iris"), "Species", seed=200).holdout
    assert sorted(set(range(1, 151)) - set(holdout.rows)) == PRINTED["not_printed"]["iris_holdout_training_rows"]


def test_the_voters_figures_follow_from_their_eigenvalue():
    """That text omits its data."""
    voters, formulas = PRINTED["voters"], catalog()
    eigenvalue = float(voters["eigenvalue"].replace(",", "."))
    assert reads_as(FLOAT.run(formulas["canonical_correlation"], lam=eigenvalue), voters["canonical_correlation"])
    statistic = FLOAT.run(formulas["bartlett_statistic"], n=30.0, p=3.0, G=2.0, lam_k=np.array([eigenvalue]))
    assert reads_as(FLOAT.chi2_tail(statistic, 3), CORRECTIONS["voters.wilks_p_value"])


def test_a_last_digit_that_is_off_by_one_is_seen():
    assert reads_as(0.0084549, "8.45e-03")
    assert not reads_as(0.0084551, "8.45e-03")
    assert not reads_as(2 / 30, "6,6%")
