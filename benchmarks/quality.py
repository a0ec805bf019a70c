"""Scores salary and place reading on the held-out third of a folder of labelled rows.

    python -m benchmarks.quality FOLDER [--tuning]

FOLDER holds salary.jsonl (`text`, `min`, `max`, `currency`, `period`, `label`) and location.jsonl
(`text`, `countries`, `workplace`, `label`). `--tuning` scores the rest and lists its misses.
"""

import argparse
import html
from pathlib import Path

from aggregator.normalize.normalizer import Normalizer
from benchmarks.heldout import rows
from sources.posting import Posting, Salary

LABELS = ("source", "model")

normalizer = Normalizer()


def job(**fields):
    posting = Posting(id="1", title="Role", url="https://jobs.example/1", **fields)
    return normalizer(posting, source="quality", created_at=0, direct=False)


def labelled_salary(row):
    fields = [row[key] for key in ("min", "max", "currency", "period")]
    return Salary(*fields) if any(fields) else None


def measures(folder, held_out):
    """Each measure's name, and for each of its rows whether it counts."""
    salaries = rows(folder / "salary.jsonl", held_out)
    readers = {
        "as a salary field": lambda text: job(salary_text=text).salary,
        "in a description": lambda text: job(description=f"<p>{html.escape(text)}</p>").salary,
    }
    for where, read in readers.items():
        right = [(row, read(row["text"]) == labelled_salary(row)) for row in salaries]
        yield f"Salary {where}: all four fields right", right
        unpaid = [(row, is_right) for row, is_right in right if labelled_salary(row) is None]
        yield f"Salary {where}: none invented in rows without pay", unpaid

    places = [(row, job(location=row["text"])) for row in rows(folder / "location.jsonl", held_out)]
    yield "Countries right", [(row, found.countries == row["countries"]) for row, found in places]
    yield "Workplace right", [(row, found.workplace == row["workplace"]) for row, found in places]


def share(results):
    return f"{sum(results)}/{len(results)} ({sum(results) / len(results):.1%})" if results else "–"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--tuning", action="store_true")
    options = parser.parse_args()

    print("| Measure | Source-labelled | Model-labelled | All |\n| --- | --- | --- | --- |")
    misses = []
    for name, results in measures(options.folder, held_out=not options.tuning):
        by_label = [[right for row, right in results if row["label"] == label] for label in LABELS]
        cells = map(share, [*by_label, [right for _, right in results]])
        print(f"| {name} | {' | '.join(cells)} |")
        misses += [f"- {name}: {row['text']!r}" for row, right in results if not right]
    if options.tuning:
        print("", *misses, sep="\n")


if __name__ == "__main__":
    main()
