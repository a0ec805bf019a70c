"""Whether the words around a sum of money make it pay, or funding, a perk or a price."""

import re
from enum import IntEnum


class Cue(IntEnum):
    """Of several figures, the one with the highest cue is the salary."""

    NOT_PAY = 0
    NONE = 1
    TOTAL = 2  # on-target earnings
    PAY = 3
    BASE = 4


_CUES = re.compile(
    r"""\b(?:
      (?P<TOTAL> ote | on[ -]target | total[ ](?:target[ ]|annual[ ]|cash[ ])*(?:comp\w*|earnings|package) )
    | (?P<BASE> (?<!customer[ ])(?<!client[ ])(?<!user[ ])bas(?:e|ic)(?:[ ](?:salary|pay|comp\w*))?
        | fixum | fixe | (?:grund|fix)gehalt )
    | (?P<PAY> salar\w+ | salaire | salário | pay | pays | paying | payrate | paid(?![ ](?:out|time|leave|media|ads))
        | comp | compensat\w+ | wages? | r[eé]mun[eé]ra\w+ | earn(?:ings?)? | ctc | lpa | ral | tjm
        | (?<!run[ ])(?<!run-)rates? | (?:hiring|cash)[ ]range | \w*gehalt\w* | \w*verg[üu]tung | \w*lohn
        | \w*entgelt | verdien\w+ | (?:tages|stunden)satz | sueldo | retribu\w+ | stipendio | wynagrodzeni\w+
        | stawka | wide[łl]ki | l[öø]n\w? | mzda | brutt?o?s? | gross )
    | (?P<NOT_PAY> bonus\w* | commissions? | equity | stock | options | rsus? | shares | incentives? | variable
        | stipends? | allowances? | budgets? | reimburs\w+ | credits? | vouchers? | perks? | subsid\w+
        | relocation | tuition | sign[ -]?on | signing | referrals? | match(?:ing)? | contributions? | pension
        | differential | premium | discounts? | gifts? | prizes? | awards? | donat\w+ | expenses? | equipment
        | wellness | gym | meals? | lunch | commuter | learning | training | towards? | set-?up | home[ ]office
        | rais(?:ed|ing) | fund(?:s|ed|ing|raise)? | financing | series[ ][a-h] | seed | round | backed
        | invest(?:ed|ments?|ors?) | capital | valu(?:e|ed|ation) | worth | revenues? | arr | mrr | acvs? | tcv | gmv | aum
        | sales(?![ ](?:rep|man|eng|dev|exec|assoc|dir|lead|role|pos)) | turnover | profits? | assets | quotas? | deals? | contracts
        | accounts | pipeline | portfolios? | spend\w* | sav(?:e|ed|es|ings?) | transactions? | payments | loans?
        | costs? | fees? | price[sd]? | customers | clients | users | members | employees | people | projects | grants?
        | \w*zuschuss\w* | \w+budget | \w*gutschein\w* | \w*pr[äa]mie\w* | \w*umsatz | \w*zulage | sachbez\w+
        | primes? | lev[ée]e? | tickets? | chiffre | bono | ayuda | factura\w+ | premi[ai] | bud[żz]et | dofinansowanie )
    )\b""",
    re.VERBOSE,
)
# These speak of a salary without stating one.
_NEVER_PAY = re.compile(
    r"\b(?:insurance|assurance|pension|401\(?k\)?|we(?:['’]ve| have)? (?:have )?raised|quota"
    r"|earning (?:less than|under|below|over|above)|(?:customers|clients|users) (?:pay|earn))"
)
_SENTENCE_END = re.compile(r"(?<!\b[a-z])(?<!\bca)(?<!approx)[.!?]\s|[\n•|;]")
_ASIDE = re.compile(r"\([^()]*+\)")
# Where the words that describe a figure end, and something else is added to it.
_LABEL_END = re.compile(
    r"[-–] |[\n•|+,;:.()&/$€£0-9]|\b(?:plus|and|with|or|before|excl\w*|incl\w*|depend\w+|based"
    r"|und|zzgl|inkl|et|y|más|oraz|que|which|that|as|is|while|but)\b"
)
_OWNS_THE_FIGURE = re.compile(r"\W{,3}(?:(?:of|up|to|von|bis|zu|de|is|at|between|from|worth)\W{1,3}){,3}")


def cue_before(before: str, is_large_range: bool) -> Cue:
    """`before` is `lead_in`'s result. The nearest cue decides."""
    found = list(_CUES.finditer(_ASIDE.sub(" ", before))) or list(_CUES.finditer(before))
    if not found:
        return Cue.NOT_PAY if _NEVER_PAY.search(before) else Cue.NONE
    cues = [Cue[match.lastgroup or ""] for match in found]
    is_adjacent = _OWNS_THE_FIGURE.fullmatch(found[-1].string, found[-1].end())
    if cues[-1] is Cue.NOT_PAY:
        # "The salary for this sales role, before bonus, is $90k-$110k."
        is_added = re.search(r"(?:\+|plus|and|with)\W(?:\w+\W){,3}\Z", before[: found[-1].start()])
        aside = is_large_range and not (is_adjacent and is_added and ":" not in before[-3:])
        return max(cues) if aside else Cue.NOT_PAY
    if _NEVER_PAY.search(before) and not is_large_range:
        return Cue.NOT_PAY
    if cues[-1] is Cue.PAY and len(cues) > 1 and cues[-2] in {Cue.BASE, Cue.TOTAL}:
        return cues[-2]  # "OTE salary"
    return cues[-1]


def cue_after(after: str) -> Cue:
    """The cue in the few words that follow a figure: "$5M in revenue", "$90k base"."""
    after = after.lower().lstrip("+* ") if after[:2] in {"+ ", "* "} and _is_label(after) else after.lower()
    label = " ".join(_LABEL_END.split(after, maxsplit=1)[0].split()[:5])
    cues = [Cue[found.lastgroup or ""] for found in _CUES.finditer(label)]
    return cues[0] if cues else Cue.NONE


def _is_label(after: str) -> bool:
    return not _EXTRAS.match(after.lower())


_EXTRAS = re.compile(r"\W+(?:\w+\W+)?(?:equity|bonus|commission|benefits|stock|super|options)")


def lead_in(text: str) -> str:
    """The end of `text` that introduces what follows: its last sentence, or else a heading."""
    *earlier, sentence = _SENTENCE_END.split(text.lower())
    if len(sentence.split()) <= 4 and not _CUES.search(sentence):
        heading = text[: len(text) - len(sentence)].rstrip(" ")
        if earlier and heading.endswith("\n"):
            line = heading.rstrip().rpartition("\n")[2].lower()
            if line.endswith(":") or len(line.split()) <= 6:
                return f"{_SENTENCE_END.split(line)[-1]} {sentence}"
    return sentence
