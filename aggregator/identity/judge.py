"""Whether a sighting is a copy. A wrong merge hides a job, so every doubt means no."""

from collections import defaultdict
from collections.abc import Container, Iterable
from enum import IntEnum

from aggregator.identity.links import Reach
from aggregator.identity.sighting import Sighting
from sources.durations import DAY

# Longer than boards take to copy or repost an advert; after it, a role is being filled anew.
SAME_ROUND = 60 * DAY


class Proof(IntEnum):
    NONE = 0
    WORDING = 1
    LINK = 2
    POSTING_ID = 3


def find_opening(
    sighting: Sighting, candidates: Iterable[Sighting], taken: Container[str]
) -> str | None:
    """The opening that `sighting` is a copy of: the best proven, then the nearest in time.

    `taken` holds the openings that its source lists now under other ids.
    """
    openings: defaultdict[str, list[Sighting]] = defaultdict(list)
    for other in candidates:
        if other.opening not in taken and other.ref != sighting.ref:
            openings[other.opening].append(other)
    ranked = []
    for opening, others in openings.items():
        proof = max(_proof(sighting, other) for other in others)
        refuted = any(_is_another_posting(sighting, other) for other in others)
        if proof is Proof.POSTING_ID or (proof and not refuted):
            ranked.append((-proof, min(_apart(sighting, other) for other in others), opening))
    return min(ranked)[-1] if ranked else None


def _is_another_posting(a: Sighting, b: Sighting) -> bool:
    return bool(a.system) and a.system == b.system and a.link_mark != b.link_mark


def _proof(a: Sighting, b: Sighting) -> Proof:
    if a.link_mark and a.link_mark == b.link_mark:
        if a.reach is Reach.POSTING:
            return Proof.POSTING_ID
        if _link_holds(a, b):
            return Proof.LINK
    return Proof.WORDING if _wording_holds(a, b) else Proof.NONE


def _link_holds(a: Sighting, b: Sighting) -> bool:
    """A site may use one page for one job after another, so the rest has to fit too."""
    ours, theirs = set(_title_words(a)), set(_title_words(b))
    numbered = a.reach is Reach.NUMBERED_PAGE
    recent = _apart(a, b) <= SAME_ROUND
    if numbered and recent and a.source != b.source:
        return 2 * len(ours & theirs) >= min(len(ours), len(theirs))  # boards reword titles
    # A feed that names no employer is filed under the board's own name.
    copied = a.source != b.source and a.reach is not Reach.CAREERS_PAGE and ours == theirs
    return (
        (numbered or recent)
        and _nested(ours, theirs)
        and _places_agree(a, b)
        and (copied or a.company in b.company or b.company in a.company)
    )


def _wording_holds(a: Sighting, b: Sighting) -> bool:
    return (
        not set(a.wording_marks).isdisjoint(b.wording_marks)
        and _apart(a, b) <= SAME_ROUND
        and _reads_the_same(a, b)
        # Another board may name only some of the places, but a repost names them all.
        and (a.source != b.source or a.spots == b.spots)
        and _places_agree(a, b)
    )


def _places_agree(a: Sighting, b: Sighting) -> bool:
    """One may say more than the other, but nothing else."""
    return (
        _nested(a.spots, b.spots)
        and _nested(a.countries, b.countries)
        and _nested(a.details, b.details)
        and len({a.workplace, b.workplace} - {""}) < 2
    )


def _reads_the_same(a: Sighting, b: Sighting) -> bool:
    """Parts may swap places, but words may not: "Assistant Manager" is no "Manager Assistant"."""
    same_parts = sorted(a.title.split(",")) == sorted(b.title.split(","))
    return same_parts or _title_words(a) == _title_words(b)


def _title_words(sighting: Sighting) -> list[str]:
    return sighting.title.replace(",", " ").split()


def _nested(ours: Iterable[str], theirs: Iterable[str]) -> bool:
    a, b = set(ours), set(theirs)
    return a <= b or b <= a


def _apart(a: Sighting, b: Sighting) -> int:
    return abs(a.created_at - b.created_at)
