"""Tags for skills, level and employment type, as a data file spells them."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache

from aggregator.normalize.names import DATA
from aggregator.normalize.prose import Prose, Vocabulary, letters
from aggregator.normalize.skill_context import COMPANIONS, Word, is_beside, reads_as_skill
from aggregator.normalize.tags_file import TagsFile, built_in_tags

MAX_TAGS = 30
MAX_LABELS = 50

_SENSES = tomllib.loads((DATA / "other_senses.toml").read_text("utf-8"))
_EVERYDAY = frozenset(_SENSES["everyday"].split())
_TECHNICAL_TITLES = frozenset(map(letters, re.split(r",\s", _SENSES["technical_titles"])))
# The end of a web address, or an amount in Philippine pesos.
_NO_SKILL = re.compile(r"(?<=\w\.)(?:php|html)|(?i:php ?[0-9]{2,3}[0-9,k]|(?<=000 )php)")
# The level that follows is somebody else's.
_SERVING = re.compile(
    r"\b(?:assistant|secretary|[ep]a|advis[eo]r|of staff) to (?:the )?(?:\w+ (?=dir|pres))?\w+",
    re.IGNORECASE,
)


class _Spelling:
    def __init__(self, tag: str, text: str, is_skill: bool) -> None:
        self.tag, self.text, self.is_skill = tag, text, is_skill
        self.is_ambiguous = is_skill and text != text.lower()
        folded = letters(text)
        self.phrase = folded.strip()
        self.offset = len(folded) - len(folded.lstrip())
        is_one_word = b" " not in folded
        self.is_plain = is_one_word and not self.is_ambiguous and text not in {"php", "html"}
        signs = _SENSES["signs"].get(text.lower())
        self.other_sense = frozenset(map(letters, signs.split(", ") if signs else ()))

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        body = r"[\s-]".join(map(re.escape, re.split(r"[ -]", self.text)))
        start = r"(?<![^\W\d_])" if self.text.isascii() else ""
        return re.compile(rf"{start}{body}(?![+#])", re.IGNORECASE)

    def words(self, prose: Prose) -> Iterator[Word]:
        if not self.phrase:  # in another script, so there is no quick way
            for found in self.pattern.finditer(prose.text):
                yield Word(prose.text, *found.span(), self.text)
            return
        for at in prose.starts(self.phrase):
            match = self.pattern.match(prose.text, max(0, at - self.offset))
            if match and not _NO_SKILL.match(prose.text, at):
                yield Word(prose.text, *match.span(), self.text)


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
        self._technical = self._skill_tags - _EVERYDAY
        self._by_label = {spelling.text.lower(): spelling.tag for spelling in skills}
        self._by_label |= {tag: tag for tag in self._skill_tags}
        self._skills = COMPANIONS.union(spelling.text.lower() for spelling in skills)
        ignored = [phrase for file in files for phrase in file.ignore]
        self._ignored = re.compile(rf"\b(?:{'|'.join(map(re.escape, ignored))})\b", re.IGNORECASE)
        self._ignored_phrases = {letters(phrase).strip() for phrase in ignored}
        self._vocabulary = Vocabulary(
            _phrases(spellings) | self._ignored_phrases | _TECHNICAL_TITLES
        )
        self.skill_phrases = _phrases(skills)
        self._in_label = lru_cache(maxsize=2048)(self._read_label)

    def __call__(self, title: str, labels: Iterable[str], description: Prose) -> list[str]:
        """The most telling first: the title, the source's own labels, then the description."""
        labelled = {tag for label in labels for tag in self._in_label(label)}
        line = self._read_line(_SERVING.sub(",", title) if " to " in title.lower() else title)
        in_description = self._find(description, self._skill_index, line)
        found = (self._find(line, self._index, line), labelled, in_description)
        ranked = [tag for tags in found for tag in sorted(tags, key=self._order.__getitem__)]
        return list(dict.fromkeys(ranked))[:MAX_TAGS]

    def _read_label(self, label: str) -> set[str]:
        if tag := self._by_label.get(label.strip().lower()):
            return {tag}
        line = self._read_line(re.sub(r"_|(?<=[a-z])(?=Time\b)", " ", label))
        return self._find(line, self._index, line)

    def _read_line(self, text: str) -> Prose:
        line = self._vocabulary.read(text)
        if self._ignored_phrases.isdisjoint([*line.found, b""]):
            return line
        return self._vocabulary.read(self._ignored.sub(",", text))

    def _find(self, prose: Prose, index: _Index, title: Prose) -> set[str]:
        """The `title` may show that a word has another sense, or that it has not."""
        tags: set[str] = set()
        doubtful, disputed = [], []
        is_technical = not _TECHNICAL_TITLES.isdisjoint(title.found)
        context = () if is_technical else (*prose.found, *title.found)
        for phrase in (*prose.found, b""):
            for spelling in index.get(phrase, ()):
                if spelling.other_sense and not spelling.other_sense.isdisjoint(context):
                    disputed.append(spelling)
                elif spelling.is_ambiguous:
                    doubtful.append(spelling)
                elif spelling.is_plain or any(spelling.words(prose)):
                    tags.add(spelling.tag)
        if not (doubtful or disputed):
            return tags
        certain = len(tags & (self._skill_tags if is_technical else self._technical))
        office = max(1, len(tags & self._skill_tags))  # an office tool is at home in any advert
        for spelling in disputed:
            others = self._skills - {other.text for other in disputed}
            if any(certain >= 2 or is_beside(word, others) for word in spelling.words(prose)):
                if spelling.is_ambiguous:
                    doubtful.append(spelling)
                else:
                    tags.add(spelling.tag)
        for spelling in doubtful:
            support = office if spelling.tag in _EVERYDAY else certain
            if spelling.tag not in tags and any(
                reads_as_skill(word, self._skills, support) for word in spelling.words(prose)
            ):
                tags.add(spelling.tag)
        return tags


def _phrases(spellings: list[_Spelling]) -> frozenset[bytes]:
    return frozenset(phrase for s in spellings for phrase in (s.phrase, *s.other_sense))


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
