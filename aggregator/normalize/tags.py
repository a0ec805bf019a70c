"""Tags for skills, level and employment type, as a data file spells them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache

from aggregator.normalize.prose import Prose, Vocabulary, letters
from aggregator.normalize.skill_context import COMPANIONS, Word, reads_as_skill
from aggregator.normalize.tags_file import TagsFile, built_in_tags

MAX_TAGS = 30
MAX_LABELS = 50


class _Spelling:
    def __init__(self, tag: str, text: str, is_skill: bool) -> None:
        self.tag, self.text, self.is_skill = tag, text, is_skill
        self.is_ambiguous = is_skill and text != text.lower()
        folded = letters(text)
        self.phrase = folded.strip()
        self.offset = len(folded) - len(folded.lstrip())
        is_one_word = b" " not in folded
        self.is_plain = is_one_word and not self.is_ambiguous

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        body = r"[\s-]".join(map(re.escape, re.split(r"[ -]", self.text)))
        start = r"(?<![^\W\d_])" if self.text.isascii() else ""
        return re.compile(rf"{start}{body}(?![+#])", re.IGNORECASE)

    def spans(self, prose: Prose) -> Iterator[tuple[int, int]]:
        if not self.phrase:  # in another script, so there is no quick way
            yield from (found.span() for found in self.pattern.finditer(prose.text))
            return
        for at in prose.found[self.phrase]:
            if found := self.pattern.match(prose.text, max(0, at - self.offset)):
                yield found.span()


_Index = dict[bytes, list[_Spelling]]  # by their phrase


class Tagger:
    def __init__(self, own_tags: TagsFile | None) -> None:
        files = [file for file in (built_in_tags(), own_tags) if file]
        spellings = [
            _Spelling(tag, text, is_skill=table == "skills")
            for table in ("skills", "levels", "employment")
            for tag, texts in _merged(getattr(file, table) for file in files).items()
            for text in texts
        ]
        self._order = {tag: at for at, tag in enumerate(dict.fromkeys(s.tag for s in spellings))}
        skills = [spelling for spelling in spellings if spelling.is_skill]
        self._index, self._skill_index = _index(spellings), _index(skills)
        self._skill_tags = frozenset(spelling.tag for spelling in skills)
        self._by_label = {spelling.text.lower(): spelling.tag for spelling in skills}
        self._by_label |= {tag: tag for tag in self._skill_tags}
        self._skills = COMPANIONS.union(spelling.text.lower() for spelling in skills)
        phrases = [re.escape(phrase) for file in files for phrase in file.ignore]
        self._ignored = re.compile(rf"\b(?:{'|'.join(phrases)})\b", re.IGNORECASE)
        self._vocabulary = Vocabulary(self._index)
        self.skill_phrases = frozenset(self._skill_index)
        self._in_label = lru_cache(maxsize=2048)(self._read_label)

    def __call__(self, title: str, labels: Iterable[str], description: Prose) -> list[str]:
        """The most telling first: the title, the source's own labels, then the description."""
        labelled = {tag for label in labels for tag in self._in_label(label)}
        found = (self._in_line(title), labelled, self._find(description, self._skill_index))
        ranked = [tag for tags in found for tag in sorted(tags, key=self._order.__getitem__)]
        return list(dict.fromkeys(ranked))[:MAX_TAGS]

    def _read_label(self, label: str) -> set[str]:
        if tag := self._by_label.get(label.strip().lower()):
            return {tag}
        return self._in_line(re.sub(r"_|(?<=[a-z])(?=Time\b)", " ", label))

    def _in_line(self, line: str) -> set[str]:
        return self._find(self._vocabulary.read(self._ignored.sub(",", line)), self._index)

    def _find(self, prose: Prose, index: _Index) -> set[str]:
        tags: set[str] = set()
        doubtful = []
        for phrase in (*prose.found, b""):
            for spelling in index.get(phrase, ()):
                if spelling.is_plain:
                    tags.add(spelling.tag)
                elif spelling.is_ambiguous:
                    doubtful.append(spelling)
                elif any(spelling.spans(prose)):
                    tags.add(spelling.tag)
        is_technical = len(tags & self._skill_tags) >= 2
        for spelling in doubtful:
            if spelling.tag not in tags:
                for start, end in spelling.spans(prose):
                    word = Word(prose.text, start, end, spelling.text)
                    if reads_as_skill(word, self._skills, is_technical):
                        tags.add(spelling.tag)
                        break
        return tags


def _index(spellings: Iterable[_Spelling]) -> _Index:
    index: _Index = defaultdict(list)
    for spelling in spellings:
        index[spelling.phrase].append(spelling)
    return index


def _merged(tables: Iterable[dict[str, list[str]]]) -> dict[str, list[str]]:
    """Later tables add spellings; an empty list removes the tag."""
    merged: dict[str, list[str]] = {}
    for table in tables:
        for tag, texts in table.items():
            merged[tag] = merged.get(tag, []) + texts if texts else []
    return merged
