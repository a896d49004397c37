"""Short forms of a report, for comparing."""

from symdiscrim.documents import check_text


def outcomes(report):
    """The status or reason of each relation, in the order of the page."""
    rows = [(item.place, str(item.verdict.status)) for item in report.results]
    rows += [(item.place, item.reason) for item in report.passed_over]
    return [word for _, word in sorted(rows, key=lambda row: (row[0].cell or 0, row[0].line, row[0].column))]


def outcomes_of(text, name="notes.md"):
    return outcomes(check_text(text, name))


def claims_of(text, name="notes.md"):
    report = check_text(text, name)
    items = sorted([*report.results, *report.passed_over], key=lambda item: (item.place.line, item.place.column))
    return [item.claim for item in items]


def alarms(report):
    """The lines that are refuted, invalid or warned of."""
    places = [item.place for item in report.results if item.verdict.status in ("refuted", "invalid")]
    return sorted({place.line for place in [*places, *[item.place for item in report.warnings]]})
