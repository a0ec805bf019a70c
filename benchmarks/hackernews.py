"""Scores the reader of Hacker News adverts against hackernews_labels.jsonl (model-labelled).

    python -m benchmarks.hackernews FILE

FILE is a JSON array of the official API's items for the thread of July 2024, which the labels
name by id. A field is right when:

- company: it has exactly the label's words;
- role: it has all the words of one labelled role, and two thirds of its words are from the labels;
- place: it has all the words of every labelled place, and no labelled role has strayed into it;
- and in each case, it is empty if the label is. "Hybrid" and "onsite" alone are no place.
"""

import json
import re
import sys
from pathlib import Path

from sources.formats.adverts import Advert, read_advert

LABELS = Path(__file__).with_name("hackernews_labels.jsonl")
NOT_PLACES = {"hybrid", "onsite", "on", "site"}


def words(*texts):
    return {word for text in texts for word in re.findall(r"\w+", text.casefold())}


def judge(advert, label):
    role, place = words(advert.role), words(advert.place)
    labelled_roles = words(*label["roles"])
    people = {re.findall(r"\w+", name.casefold())[-1] for name in label["roles"]}
    return {
        "company": words(advert.company) == words(label["company"]),
        "role": any(words(name) <= role for name in label["roles"])
        and 3 * len(role & labelled_roles) >= 2 * len(role)
        if label["roles"]
        else not role,
        "place": words(*label["places"]) <= place and not place & people
        if label["places"]
        else place <= NOT_PLACES,
    }


def main(path):
    posts = {str(item["id"]): item.get("text", "") for item in json.loads(path.read_bytes())}
    verdicts = []
    for label in map(json.loads, LABELS.read_text().splitlines()):
        advert = read_advert(posts[label["id"]]) or Advert()
        verdict = judge(advert, label)
        verdicts.append(verdict | {"all three": all(verdict.values())})
        for field in (field for field, right in verdict.items() if not right):
            print(f"{label['id']}: {field} is {getattr(advert, field)!r}", file=sys.stderr)
    print("| Field | Right | Share |\n| --- | --- | --- |")
    for field in verdicts[0]:
        right = sum(verdict[field] for verdict in verdicts)
        print(f"| {field} | {right} of {len(verdicts)} | {right / len(verdicts):.0%} |")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit("usage: python -m benchmarks.hackernews FILE")
    main(Path(sys.argv[1]))
