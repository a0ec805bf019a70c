"""Made-up RSS items with varied text of real length, the same for one seed."""

import random
from email.utils import formatdate
from html import escape

_SKILLS = """Python Java TypeScript React Kubernetes PostgreSQL Rust Go C++ AWS Terraform Kafka
Figma Excel Salesforce SQL Swift Kotlin GraphQL Docker Linux Spark Django Node.js""".split()
_ROLES = """Backend Engineer,Data Analyst,Product Manager,Account Executive,Designer,Nurse,\
Site Reliability Engineer,Recruiter,Support Specialist,Data Engineer,Security Engineer,Accountant,\
Frontend Developer,Marketing Manager,QA Engineer,Solutions Architect,Technical Writer""".split(",")
_LEVELS = ["", "", "Senior ", "Junior ", "Staff ", "Lead "]
_TEAMS = "Payments Growth Platform Search Mobile Risk Logistics Identity Billing Insights".split()
_CITIES = """Berlin, Germany;London, UK;New York, NY;Austin, TX;Toronto, ON, Canada;Paris;\
Lisbon, Portugal;São Paulo, Brazil;Warsaw, Poland;Nairobi;Sydney, Australia;Amsterdam;\
San Francisco, CA;Singapore;Madrid, Spain;Dublin, Ireland;Chicago, IL;Zürich;Tokyo, Japan;Leeds;\
Denver, CO;Kraków;Lagos, Nigeria;Oslo;Bengaluru, India;\
Seattle, WA;Mexico City;Munich;Boston, MA;Tallinn""".split(";")
_PLACES = ["{0}", "{0}", "{0}", "{0} (Hybrid)", "{0}; {1}", "Remote - {0}", "Remote, Europe"]
_PAY = ["${0},000 - ${1},000 a year", "£{0}k-£{1}k", "€{0}.000 – €{1}.000", "${2}/hour"]
_WORDS = """the the the and and and to to of of a in with for our you we will that on as your is are
team work product customers experience build design data systems across help people company
business support quality growth role skills years strong develop manage lead improve deliver
partner closely engineering platform services tools process projects communication ability
environment opportunity benefits health leave flexible learning culture diverse inclusive mission
impact scale reliable secure modern ownership feedback planning reporting analysis research users
operations strategy goals results teams we're you'll it’s world-class hands-on cross-functional
knowledge understanding including such within from by or at an be have this their how what more
degree equivalent preferred required responsibilities collaborate stakeholders solutions technical
complex problems fast-paced equal employer applicants regardless office equipment budget""".split()
_SYLLABLES = "al ba cor den el fi gra hol in jo ka lum mer no or pel qua ri sol tan ur vel".split()


class Adverts:
    def __init__(self, seed: int = 1, descriptions: list[str] | None = None) -> None:
        self._pick = random.Random(seed)
        self._descriptions = descriptions
        self._sentences = [self._sentence() for _ in range(20_000)]
        self._companies = [self._name() for _ in range(5_000)]

    def item(self, site: str, id: str, published: float, *, brief: bool = False) -> str:
        pick = self._pick.choice
        elements = {
            "title": f"{pick(_LEVELS)}{pick(_ROLES)}, {pick(_TEAMS)}",
            "link": f"{site}/jobs/{id}",
            "guid": id,
            "pubDate": formatdate(published),
            "company": pick(self._companies),
            "location": pick(_PLACES).format(pick(_CITIES), pick(_CITIES)),
            "description": pick(self._sentences) if brief else self.description(),
        }
        body = "".join(f"<{k}>{escape(v, quote=False)}</{k}>" for k, v in elements.items())
        return f"<item>{body}</item>"

    def description(self) -> str:
        if self._descriptions:
            return self._pick.choice(self._descriptions)

        def some(count: int) -> list[str]:
            return self._pick.choices(self._sentences, k=count)

        parts = [f"<p>{' '.join(some(self._pick.randint(3, 5)))}</p>" for _ in range(3)]
        for heading in ("What you will do", "What you bring", "Benefits"):
            items = "".join(f"<li>{line}</li>" for line in some(self._pick.randint(4, 8)))
            parts.append(f"<h3><strong>{heading}</strong></h3><ul>{items}</ul>")
        if self._pick.random() < 0.4:
            low = self._pick.randrange(40, 180, 5)
            pay = self._pick.choice(_PAY).format(low, low + 30, low // 2)
            parts.append(f"<p>The salary range for this role is {pay}.</p>")
        parts.append(f'<p>{some(1)[0]} <a href="https://example.org/about">About us</a></p>')
        return "\n".join(parts)

    def _sentence(self) -> str:
        words = self._pick.choices(_WORDS, k=self._pick.randint(10, 24))
        if self._pick.random() < 0.2:
            words.insert(4, self._pick.choice(_SKILLS))
        if self._pick.random() < 0.1:
            words.insert(2, f"{self._pick.randint(2, 10)}+ years")
        return f"{words[0].title()} {' '.join(words[1:])}."

    def _name(self) -> str:
        name = "".join(self._pick.choices(_SYLLABLES, k=3)).title()
        return name + self._pick.choice(["", "", " Inc.", " GmbH", " Labs"])


def rss(items: list[str]) -> bytes:
    head = "<title>Jobs</title><link>https://example.org/</link><description>Jobs</description>"
    start = '<?xml version="1.0" encoding="UTF-8"?><rss version="2.0">'
    return f"{start}<channel>{head}{''.join(items)}</channel></rss>".encode()
