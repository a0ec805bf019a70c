"""Storing new and changed postings."""

from collections.abc import Sequence

from msgspec.structs import replace

from aggregator.identity import Sighting, find_opening, shared_links, sight
from aggregator.ingest.intake import Intake
from aggregator.ingest.marks import Marks
from aggregator.job import Job
from aggregator.ledger import Arrival
from aggregator.openings import Openings
from aggregator.store.write import Write
from sources.posting import Posting


class Placer:
    def __init__(self, intake: Intake) -> None:
        self._intake = intake
        self._visit = intake.visit
        self._shared_links = shared_links(intake.listing.postings)
        self._described: dict[str, Posting | None] = {}

    async def place(self, arrivals: Sequence[Arrival]) -> None:
        """One batch, in one write."""
        intake = self._intake
        await self._describe(arrivals)
        # Only a filter has to see every job. Otherwise those below the cut are never normalised.
        jobs = {a.posting.id: self._normalize(a) for a in arrivals} if intake.rules.filter else {}
        unwanted = {id for id, job in jobs.items() if not intake.wants(job)}
        sightings = {a.posting.id: self._sight(a) for a in arrivals if a.posting.id not in unwanted}
        borne = [mark for sighting in sightings.values() for mark in sighting.marks]
        borne += [mark for arrival in arrivals if arrival.was for mark in arrival.was.marks]

        async with intake.turn:
            write = intake.begin()
            marks = await Marks.read(intake.store, write, borne)
            placed = [self._identify(a, sightings.get(a.posting.id), marks) for a in arrivals]
            refs = {entry.opening for a in placed for entry in (a.entry, a.was) if entry}
            openings = await Openings.read(intake.store, write, refs, intake.rules.keep)
            for arrival in placed:
                self._show(arrival, jobs.get(arrival.posting.id), openings, write)
            marks.stage()
            openings.stage(self._visit.now)
            await intake.commit(write, {a.posting.id: a.entry for a in placed})

        intake.tally.unseen += sum(arrival.is_new for arrival in arrivals)
        intake.tally.new += [arrival.entry.created_at for arrival in placed if arrival.is_new]
        intake.tally.announced += openings.announced

    def _identify(self, arrival: Arrival, sighting: Sighting | None, marks: Marks) -> Arrival:
        """The arrival with its opening settled. It stays new only if it is wanted and no copy."""
        entry, was = arrival.entry, arrival.was
        ref = self._visit.ref(arrival.posting.id)
        if was:
            marks.remove(ref, was.marks)
        if sighting is None:
            # A job that the filter drops bears no marks, or it would hide a wanted copy.
            entry = replace(entry, opening=ref, marks=(), filtered=True)
            return replace(arrival, entry=entry, is_new=False, is_news=False)
        others = marks.bearing(sighting.marks) if arrival.is_new or entry.filtered else []
        if others and (opening := find_opening(sighting, others, self._intake.taken)):
            date = min(other.created_at for other in others if other.opening == opening)
            entry = replace(entry, opening=opening, created_at=date)
            arrival = replace(arrival, is_new=False, is_news=False)
        self._intake.taken.add(entry.opening)
        marks.add(replace(sighting, opening=entry.opening, created_at=entry.created_at))
        if self._described.get(arrival.posting.id, True) is None:
            entry = replace(entry, digest="")  # so that the next fetch tries again
        return replace(arrival, entry=replace(entry, marks=sighting.marks, filtered=False))

    def _show(self, arrival: Arrival, job: Job | None, openings: Openings, write: Write) -> None:
        entry, was = arrival.entry, arrival.was
        if was and (entry.filtered or was.opening != entry.opening):
            openings.drop(was.opening, self._visit.ref(arrival.posting.id), "withdrawn")
        if entry.filtered:
            return
        if entry.has_ended(self._visit.now):
            openings.end_at(entry.opening, self._visit.ref(arrival.posting.id), entry.ends_at)
        elif arrival.is_news or openings.has_place_for(entry.opening, entry.created_at):
            job = job or self._normalize(arrival)
            job.created_at, job.expires_at = entry.created_at, entry.ends_at
            openings.put(entry.opening, job, first=arrival.is_new, announce=arrival.is_news)
        else:
            write.cut(self._visit.source, entry.created_at)

    async def _describe(self, arrivals: Sequence[Arrival]) -> None:
        rules = self._intake.rules
        if not rules.describe:
            return
        floor = (await self._intake.read_cut()).floor
        for arrival in arrivals:
            needed = rules.filter or arrival.is_news or arrival.entry.created_at >= floor
            if needed and arrival.posting.id not in self._described:
                self._described[arrival.posting.id] = whole = await rules.describe(arrival.posting)
                self._intake.tally.undescribed += whole is None

    def _normalize(self, arrival: Arrival) -> Job:
        return self._intake.rules.normalize(
            self._described.get(arrival.posting.id) or arrival.posting,
            source=self._visit.source,
            created_at=arrival.entry.created_at,
            direct=self._visit.service.direct,
        )

    def _sight(self, arrival: Arrival) -> Sighting:
        posting = arrival.posting
        shared = posting.url in self._shared_links
        return sight(self._visit.source, posting, arrival.entry.created_at, shared_link=shared)
