"""Coverage-guided fuzzing of the certificate reader and the kernel.

    pip install atheris
    python -m tests.fuzz.certificates -max_total_time=600 -timeout=20

The input picks a certificate and edits its JSON tree. The kernel must accept or reject it without any other error, and
the refuter must find nothing against whatever it accepts.
"""

import json
import sys

WORDS = [None, True, [], {}, -1, "0", "-1", "1/2", "1/0", "#1", "@g", "j1", "x_{#}", "p", 10**30, 0.5]


def places(node):
    for key in range(len(node)) if isinstance(node, list) else list(node):
        yield node, key
        if isinstance(node[key], list | dict):
            yield from places(node[key])


def edited(text, data):
    """Each four bytes choose a place, a kind of edit, and a value."""
    from symdiscrim.kernel import AXIOMS
    from symdiscrim.operators import OPERATORS
    from symdiscrim.terms import Kind, Op

    certificate, names = json.loads(text), [*map(str, Op), *map(str, Kind), *AXIOMS, *OPERATORS]
    for high, low, kind, value in zip(*[iter(data[:24])] * 4, strict=False):
        spots = list(places(certificate))
        holder, key = spots[(256 * high + low) % len(spots)]
        other, at = spots[(256 * value + kind) % len(spots)]
        if kind % 8 == 0:
            del holder[key]
        elif kind % 8 == 1:
            holder[key] = json.loads(json.dumps(WORDS[value % len(WORDS)]))
        elif kind % 8 == 2:
            holder[key] = json.loads(json.dumps(other[at]))
        elif isinstance(holder[key], str):
            holder[key] = names[value % len(names)]
        else:
            holder[key] = value % 64
    return certificate


def try_certificate(certificate):
    from symdiscrim.budget import Budget, OutOfBudget
    from symdiscrim.kernel import Rejected, replay
    from symdiscrim.refute import Refuter

    try:
        accepted = replay(certificate, Budget(50_000))
    except (Rejected, OutOfBudget):
        return
    assert not Refuter(accepted.statement, accepted.context, Budget()).quick().counterexample


def main():
    import atheris

    with atheris.instrument_imports(include=["symdiscrim.kernel", "symdiscrim.operators", "symdiscrim.terms"]):
        from tests.kernel.proving import EXAMPLES, certificate_of

    texts = [json.dumps(certificate_of(name)) for name in EXAMPLES]
    atheris.Setup(sys.argv, lambda data: data and try_certificate(edited(texts[data[0] % len(texts)], data[1:])))
    atheris.Fuzz()


if __name__ == "__main__":
    main()
