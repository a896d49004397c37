"""The report of a check as one HTML page that needs no network."""

from __future__ import annotations

from typing import TYPE_CHECKING

from .escape import html
from .verdicts import describe, summary

if TYPE_CHECKING:
    from ..documents.results import Report

_STYLE = """
:root { color-scheme: light dark }
body { font: 16px/1.5 system-ui, sans-serif; max-width: 62rem; margin: 2rem auto; padding: 0 1rem }
details, .line { border-left: 4px solid #b58900; margin: .6rem 0; padding: .2rem .8rem }
.refuted, .invalid, .error { border-color: #d1242f }
.proved { border-color: #1a7f37 }
.passed { border-color: #888 }
pre { overflow-x: auto }
code { overflow-wrap: anywhere }
"""


def _line(css: str, word: str, place: object, text: str) -> str:
    return f'<p class="line {css}"><strong>{html(word)}</strong> {html(str(place))}: {html(text)}</p>'


def html_report(report: Report) -> str:
    results = sorted(report.results, key=lambda result: result.verdict.status.rank)
    sections = {
        "Files that could not be read": [_line("error", "error", item.file, item.message) for item in report.errors],
        "Warnings": [_line("warning", "warning", item.place, item.message) for item in report.warnings],
        "Claims": [
            f'<details class="{item.verdict.status}"{" open" * (item.verdict.status != "proved")}>'
            f"<summary><strong>{item.verdict.status}</strong> {html(str(item.place))} "
            f"<code>{html(item.claim)}</code></summary>"
            f"<pre>{html(describe(item.verdict, item.place, item.guesses))}</pre></details>"
            for item in results
        ],
        "Passed over": [
            _line("passed", item.reason, item.place, f"{item.claim} ({item.detail})" if item.detail else item.claim)
            for item in report.passed_over
        ],
    }
    body = [f"<h2>{title}</h2>\n" + "\n".join(items) for title, items in sections.items() if items]
    counts = [f"<p>{html(line)}</p>" for line in summary(report).splitlines()]
    head = [
        '<!DOCTYPE html>\n<html lang="en">\n<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>symdiscrim check</title>\n<style>{_STYLE}</style>\n<h1>symdiscrim check</h1>",
    ]
    return "\n".join([*head, *counts, *body, "</html>\n"])
