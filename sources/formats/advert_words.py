"""The words that tell the parts of a free-text advert apart.

Places are only told from the other parts here; which country they are in is decided later.
"""

import re


def _any_word(alternatives: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w)(?:{'|'.join(alternatives.split())})(?!\w)", re.IGNORECASE)


_PEOPLE = """
    engineer developer dev programmer architect scientist researcher designer manager director lead
    analyst consultant specialist administrator admin sysadmin technician recruiter marketer writer
    executive representative advocate evangelist officer president owner tester strategist intern
    associate coordinator accountant counsel assistant artist editor operator generalist hacker
    co-?founder postdoc fellow trader quant mathematician physicist biologist bioinformatician
    instructor teacher auditor statistician economist
    swe sde sre sdet mle cto cpo coo cfo ciso vp pm ae sdr eng
"""
_PERSON = f"(?:{'|'.join(_PEOPLE.split())})s?"

ROLE = _any_word(rf"{_PERSON} head\sof roles? positions? openings technical\sstaff chief\sof")
ROLE_AT_END = re.compile(rf"\b{_PERSON}$", re.IGNORECASE)
# Kinds of work, which stand for the role when nothing better does.
FIELD = _any_word(r"""
    engineering software (?:back|front)[\s-]?end full[\s-]?stack devops marketing sales design
    product research machine\slearning data\sscience infrastructure ios android mobile qa senior
    internships? multiple various operations support
""")
EMPLOYMENT = _any_word(r"""
    full[\s-]*(?:or|and|/|&)\spart[\s-]?time (?:full|part)[\s-]?time (?<!smart\s)contract(?:ors?)?
    freelance permanent interns ft
""")
REMOTE = _any_word(r"remote(?:ly)? wfh distributed\steam")
WORKPLACE = _any_word(r"remote(?:ly)? hybrid on[\s-]?site in[\s-]?person office wfh")
_CURRENCY = r"(?:[A-Z]{0,3}[$€£₹¥]|USD|EUR|GBP|CAD|AUD|CHF|SEK|PLN|INR)"
PAY = re.compile(  # where a statement of pay starts
    r"(?:\b(?i:up to|from) )?"
    rf"(?:{_CURRENCY} ?\d|\b(?!401)\d[\d,. –-]{{0,20}}(?:[kK]\b|{_CURRENCY}))"
)
NOT_PAY = re.compile(r"(?i:raised|funding|revenue|stipend|budget|benefits ?\()|\bARR\b|\d[MB]\b")

_PLACE = _any_word(r"""
    worldwide global(?:ly)? anywhere europe(?:an)? emea apac latam americas? asia africa oceania
    nordics? time\s?zones? (?:east|west)\scoast bay\sarea silicon\svalley new\sengland
    usa united\sstates united\skingdom canada mexico brazil argentina chile colombia england
    scotland ireland france germany netherlands belgium luxembourg switzerland austria spain
    portugal italy greece poland czechia czech\srepublic hungary romania bulgaria serbia croatia
    ukraine estonia latvia lithuania finland sweden norway denmark iceland turkey israel uae india
    china japan korea taiwan singapore vietnam thailand indonesia philippines malaysia australia
    new\szealand nigeria kenya egypt california texas colorado florida massachusetts virginia utah
    san\s\w+ santa\s\w+ los\s\w+ new\syork nyc brooklyn manhattan palo\salto mountain\sview
    menlo\spark redwood\scity sunnyvale cupertino oakland berkeley seattle bellevue portland austin
    dallas houston denver boulder chicago boston cambridge pittsburgh philadelphia washington
    atlanta miami raleigh nashville minneapolis detroit phoenix salt\slake toronto vancouver
    montr[eé]al ottawa waterloo london oxford bristol manchester edinburgh dublin paris lyon berlin
    munich hamburg cologne frankfurt amsterdam utrecht rotterdam brussels z[uü]rich geneva lausanne
    vienna madrid barcelona lisbon porto milan rome warsaw krak[oó]w prague budapest stockholm
    gothenburg oslo copenhagen helsinki tallinn tel\saviv dubai bangalore bengaluru mumbai delhi
    hyderabad pune tokyo seoul hong\skong sydney melbourne auckland s[aã]o\spaulo
""")
_PLACE_CODE = re.compile(
    r"\b(?:US|UK|EU|SF|LA|DC|NY|UTC|GMT|CES?T|[EP][SD]T)\b|\bU\.S\."
    r"|[a-z],? (?:A[KLRZ]|C[AOT]|DE|FL|GA|I[ADLN]|K[SY]|M[ADEINOST]|N[CEHJLMV]|O[HKNR]|PA|RI|S[CD]"
    r"|T[NX]|UT|V[AT]|W[AIVY]|BC|QC)\b"
)
_TOWN_AND_STATE = re.compile(r"[A-Za-z ]+, [A-Z]{2}")
_IN_SOMEWHERE = re.compile(r"\bin ((?:[A-Z]\w+)(?:,? [A-Z]\w+){0,3})")
_CONDITIONS = _any_word(r"visas? sponsor\w* citizens?(?:hip)? clearance relocation")
_NOT_A_NAME = _any_word(r"""
    visas? sponsor\w* equity benefits salary competitive series seed yc funded startup profit apply
    hiring ai ml llms? saas b2b \w*tech python java\w* typescript rust go(?:lang)? ruby rails react
    node elixir scala php kotlin swift aws gcp azure kubernetes postgres\w* linux
""")
_PROPER_NAMES = re.compile(r"(?:[^\W\d_a-z][^\W\d_]*+\.?(?:[ ,/&-]+(?:or |and |de |am )?|$)){1,6}")
_SENTENCE = _any_word(r"""
    we our us you your i my is are was has have will who that with from by as be can they their
    years? experience team\sof email contact interview call former
""")

LIST_MARK = re.compile(r"^(?:\d{1,2}[.)]|an?) ")
LABELS = {
    label: field
    for field, labels in {
        "company": "company,employer,organization,organisation",
        "role": "role,roles,position,positions,title,job title,job,open roles,hiring",
        "place": "location,locations,where,place",
        "pay": "salary,compensation,pay,comp,salary range",
    }.items()
    for label in labels.split(",")
}
PRONOUN = _any_word("we i it this that there here hi hello hey anyone who what why how if is are")
INTRODUCTION = _any_word(r"(?:is|are)\s(?:hiring|looking|seeking|an?|the|building) hiring we're")
INVITATION = re.compile(
    r"\bapply\b|\b(?:we|is)(?:['’]re| are)? (?:hiring|looking|seeking)\b|\bjoin (?:us|our)\b",
    re.IGNORECASE,
)
JOB_SEEKER = re.compile(r"^\W*seeking work|willing to relocate:|résumé/cv:", re.IGNORECASE)
SEEKING = re.compile(
    r"\b(?:hiring|looking for|seeking|searching for|to hire|to add|need|team with)\s(?:for\s)?"
    r"(?:(?:an?|one|two|three|our|its|another|some|several|more|highly|very|talented|experienced"
    r"|passionate|motivated|skilled|strong|great|and),?\s){0,5}"
    rf"(?P<role>(?:(?!(?:to|who|for|at|in|with|the|our|that)\s)[\w.+#/-]{{1,30}} ){{0,4}}{_PERSON}"
    rf"(?: {_PERSON})?)\b",
    re.IGNORECASE,
)


def names_a_place(text: str) -> bool:
    return bool((_PLACE.search(text) or _PLACE_CODE.search(text)) and not _is_condition(text))


def is_only_a_place(text: str) -> bool:
    """As "London, UK" is, and "London Fintech" is not."""
    pieces = re.split(r" ?[,/&] ?", text)
    is_known = [_PLACE.fullmatch(piece) or _PLACE_CODE.fullmatch(piece) for piece in pieces]
    return all(is_known) or (bool(_TOWN_AND_STATE.fullmatch(text)) and names_a_place(text))


def place_in_prose(sentence: str) -> str:
    """The first known place after "in"."""
    named = (found[1] for found in _IN_SOMEWHERE.finditer(sentence))
    return next(filter(names_a_place, named), "")


def _is_condition(text: str) -> bool:
    return bool(_CONDITIONS.search(text.partition("(")[0]) and "," not in text)


def is_proper_name(text: str) -> bool:
    return len(text) < 50 and bool(_PROPER_NAMES.fullmatch(text)) and not _NOT_A_NAME.search(text)


def is_only_terms(text: str) -> bool:
    """Whether it tells only of the hours and the workplace, as "Full-time, INTERNS" does."""
    if text and WORKPLACE.fullmatch(text) and not text.isupper():
        return False  # there is a company called Remote
    rest = WORKPLACE.sub(
        "", EMPLOYMENT.sub("", re.sub(r"\([^()]*\)|\b(?i:fully|co-ops)", "", text))
    )
    return bool(text) and not re.search(r"\w{4}", rest) and rest != text


def has_job_words(text: str) -> bool:
    return bool(ROLE.search(text) or EMPLOYMENT.search(text) or WORKPLACE.search(text))


def is_title(line: str) -> bool:
    """Whether a line reads as a job title, not as a sentence or a heading that mentions one."""
    outside_brackets = line.partition("(")[0]
    is_short = len(line) < 100 and len(outside_brackets.split()) <= 9
    names_a_person = re.search(rf"\b(?:{_PERSON}|head of)\b", outside_brackets, re.IGNORECASE)
    is_sentence = line.endswith(".") or _SENTENCE.search(outside_brackets)
    return bool(is_short and names_a_person and not is_sentence)
