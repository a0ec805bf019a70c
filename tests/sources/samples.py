"""Small made-up replies, each in the shape that its service sends."""

import json

from sources.adapter import Document
from sources.harvest import Harvest
from sources.settings import Source

JAN_1 = 1767225600  # 2026-01-01T00:00:00Z


def rss(*items, head=""):
    body = "".join(f"<item>{item}</item>" for item in items)
    return f'<rss version="2.0"><channel><title>Acme</title>{head}{body}</channel></rss>'


def item(number, title="Cook", more=""):
    link = f"https://acme.example/j/{number}"
    return f"<guid>{number}</guid><title>{title}</title><link>{link}</link>{more}"


def as_bytes(body):
    if isinstance(body, bytes):
        return body
    return (body if isinstance(body, str) else json.dumps(body)).encode()


def harvest(type_, body, content_type="", **settings):
    source = Source(name="acme", type=type_, url="https://acme.example/jobs?key=hush", **settings)
    document = Document(as_bytes(body), source.url, content_type, source.board, source.fields)
    result = Harvest(source)
    result.take(source.adapter.page(document), document)
    return result


def read(type_, body, **settings):
    return list(harvest(type_, body, **settings).postings.values())


def smartrecruiters(ids, total, limit=20):
    company = {"identifier": "Acme", "name": "Acme Ltd"}
    office = {"fullLocation": "Leeds, Leeds, UK", "country": "gb", "remote": False, "hybrid": True}
    job = {"name": "Cook", "company": company, "location": office}
    job["releasedDate"] = "2026-01-01T00:00:00.000Z"
    return {"limit": limit, "totalFound": total, "content": [job | {"id": str(n)} for n in ids]}


LINK = "https://acme.example/j/1"

# For each type: a reply with one job, and the fields that are to be read from it.
SAMPLES = {
    "greenhouse": (
        {"jobs": [{"id": 1, "title": " Cook ", "absolute_url": LINK, "company_name": "Acme Ltd",
                   "location": {"name": "Leeds"}, "metadata": None,
                   "content": "&lt;p&gt;R&amp;amp;D team&lt;/p&gt;",
                   "first_published": "2025-12-31T19:00:00-05:00",
                   "updated_at": "2026-05-20T00:00:00-04:00"}]},
        {"company": "Acme Ltd", "location": "Leeds", "description": "<p>R&amp;D team</p>",
         "published_at": JAN_1},
    ),
    "lever": (
        [{"id": "1", "text": "Cook", "hostedUrl": LINK, "createdAt": JAN_1 * 1000, "country": "GB",
          "categories": {"location": "Leeds", "allLocations": ["Leeds", "York"]},
          "workplaceType": "on-site", "description": "<p>A</p>", "additional": "<p>C</p>",
          "lists": [{"text": "You & us", "content": "<li>B</li>"}],
          "salaryRange": {"min": 20, "max": 25.5, "currency": "GBP", "interval": "per-hour-wage"}}],
        {"company": "acme", "location": "Leeds; York", "drafted_at": JAN_1, "published_at": None,
         "workplace": "onsite", "countries": ("GB",), "salary": (20, 25.5, "GBP", "hour"),
         "description": "<p>A</p><h3>You &amp; us</h3><ul><li>B</li></ul><p>C</p>"},
    ),
    "ashby": (
        {"jobs": [{"id": "0", "title": "Secret", "jobUrl": LINK, "isListed": False},
                  {"id": "1", "title": "Cook", "jobUrl": LINK, "location": "Porto",
                   "isRemote": True, "workplaceType": "Hybrid",
                   "secondaryLocations": [{"location": "Braga"}],
                   "address": {"postalAddress": {"addressCountry": "Portugal"}},
                   "publishedAt": "2026-01-01T00:00:00.753+00:00",
                   "compensation": {"summaryComponents": [
                       {"compensationType": "Commission", "minValue": 9, "interval": "1 YEAR"},
                       {"compensationType": "Salary", "minValue": 2000, "maxValue": None,
                        "currencyCode": "EUR", "interval": "1 MONTH"}]}}]},
        {"location": "Porto; Braga", "workplace": "hybrid", "countries": ("Portugal",),
         "published_at": JAN_1, "salary": (2000, None, "EUR", "month")},
    ),
    "workable": (
        {"name": "Acme Ltd", "jobs": [
            {"shortcode": "1", "title": "Cook", "url": LINK, "published_on": "2026-01-01",
             "telecommuting": True, "city": city, "state": "", "country": country}
            for city, country in [("Oslo", "Norway"), ("Bonn", "Germany")]]},
        {"company": "Acme Ltd", "location": "Oslo, Norway; Bonn, Germany", "workplace": "remote",
         "countries": ("Norway", "Germany"), "published_at": JAN_1},
    ),
    "smartrecruiters": (
        smartrecruiters([1], 1),
        {"url": "https://jobs.smartrecruiters.com/Acme/1", "location": "Leeds, UK",
         "countries": ("GB",), "workplace": "hybrid", "published_at": JAN_1},
    ),
    "recruitee": (
        {"offers": [{"id": 1, "title": "Cook", "careers_url": LINK, "location": "Homeoffice",
                     "locations": [{"city": "Bonn", "country": "Germany", "country_code": "DE"}],
                     "remote": False, "hybrid": True, "on_site": True,
                     "published_at": "2026-01-01 00:00:00 UTC", "description": "<p>A</p>",
                     "requirements": "<p>B</p>", "mailbox_email": "box@acme.example",
                     "salary": {"min": "0", "max": "3500", "period": "month", "currency": "EUR"}}]},
        {"location": "Bonn, Germany", "workplace": "hybrid", "published_at": JAN_1,
         "description": "<p>A</p><p>B</p>", "salary": (None, 3500, "EUR", "month")},
    ),
    "personio": (
        """<workzag-jobs><position><id>1</id><office>Bonn</office>
        <additionalOffices><office>Ulm</office></additionalOffices>
        <jobDescriptions><jobDescription><name>Tasks</name><value><![CDATA[<p>A</p>]]></value>
        </jobDescription></jobDescriptions><name>Cook</name>
        <createdAt>2026-01-01T01:00:00+01:00</createdAt><salaryInformation><min>18.50</min><max/>
        <currencyCode>EUR</currencyCode><type>hourly</type></salaryInformation>
        </position></workzag-jobs>""",
        {"url": "https://acme.example/job/1", "location": "Bonn; Ulm", "drafted_at": JAN_1,
         "description": "<h3>Tasks</h3><p>A</p>", "salary": (18.5, None, "EUR", "hour")},
    ),
    "teamtailor": (
        rss(item(1, more="""<remoteStatus>fully</remoteStatus>
            <tt:locations xmlns:tt="https://teamtailor.com/locations">
            <tt:location><tt:city>Oulu</tt:city><tt:country>Finland</tt:country></tt:location>
            <tt:location><tt:name>EU</tt:name><tt:city/></tt:location></tt:locations>""")),
        {"company": "Acme", "location": "Oulu, Finland; EU", "workplace": "remote"},
    ),
    "remotive": (
        {"jobs": [{"id": 1, "title": "Cook", "url": LINK, "publication_date": "2026-01-01T00:00:00",
                   "candidate_required_location": "USA", "salary": "$18 - $22/hr",
                   "description": '<p>A</p><img src="https://r.example/job/track/1/blank.gif"/>'}]},
        {"company": "", "location": "USA", "workplace": "remote", "published_at": JAN_1,
         "salary_text": "$18 - $22/hr", "description": "<p>A</p>"},
    ),
    "remoteok": (
        [{"legal": "Link back."},
         {"id": "1", "position": "Cook", "url": LINK, "company": "CI&amp;T", "epoch": str(JAN_1),
          "location": "SÃ£o Paulo", "salary_min": 0, "salary_max": 90000,
          "description": "Weâ\x80\x99re → hiring<br/>Please mention the word **KIND** and tag "
          "RMTkyLjAuMi4x when applying to show you read the job post completely "
          "(#RMTkyLjAuMi4x)."}],
        {"company": "CI&T", "location": "São Paulo", "published_at": JAN_1,
         "salary": (None, 90000, "USD", "year"),
         "description": "We’re → hiring"},
    ),
    "weworkremotely": (
        rss(item(1, "Acme: Cook", """<region>Europe Only</region><state>Ohio</state>
            <expires_at>Thu, 01 Jan 2026 00:00:00 +0000</expires_at>""")
            ).replace("<title>Acme<", "<title>We Work Remotely<"),
        {"company": "Acme", "location": "Europe Only", "workplace": "remote", "expires_at": JAN_1},
    ),
    "himalayas": (
        {"totalCount": 1, "jobs": [
            {"guid": "1", "title": "Cook", "applicationLink": LINK, "pubDate": JAN_1,
             "expiryDate": JAN_1 + 5, "locationRestrictions": [], "minSalary": None,
             "currency": "USD"}]},
        {"location": "Worldwide", "salary": None, "published_at": JAN_1, "expires_at": JAN_1 + 5},
    ),
    "jobicy": (
        {"jobs": [{"id": 1, "jobTitle": "Cook", "url": LINK, "pubDate": "2026-01-01 00:00:00",
                   "jobIndustry": ["Food &amp; Drink"], "annualSalaryMin": "40000",
                   "annualSalaryMax": "50000", "salaryCurrency": "GBP"}]},
        {"tags": ("Food & Drink",), "published_at": JAN_1, "salary": (40000, 50000, "GBP", "year")},
    ),
    "arbeitnow": (
        {"data": [{"slug": "1", "title": "Cook", "url": LINK, "remote": False, "job_types": [],
                   "created_at": JAN_1}], "links": {"next": None}},
        {"workplace": None, "published_at": JAN_1},
    ),
    "workingnomads": (
        [{"url": "https://workingnomads.com/job/go/1/", "title": "Cook", "tags": "soup, bread",
          "pub_date": "2025-12-31T20:00:00-04:00"}],
        {"url": "https://workingnomads.com/job/go/1/", "tags": ("soup", "bread"),
         "published_at": JAN_1},
    ),
    "hackernews": (
        {"children": [
            {"id": 1, "story_id": 9, "parent_id": 9, "created_at": "2026-01-01T00:00:00.000Z",
             "text": "Acme | Remote (EU) | Designer | €40k<p>Soup."},
            {"id": 2, "story_id": 9, "parent_id": 9, "text": "Is this thread late?"},
            {"id": 3, "story_id": 9, "parent_id": 9, "text": None}]},
        {"url": "https://news.ycombinator.com/item?id=1", "company": "Acme", "published_at": JAN_1,
         "title": "Designer", "location": "Remote (EU)", "salary_text": "€40k"},
    ),
    "pythonorg": (
        rss(item(1, "Cook, Acme, Inc.", "<description>Ely, UK\n&lt;p&gt;A&lt;/p&gt;</description>")
            ).replace("<title>Acme<", "<title>Python.org Jobs Feed<"),
        {"company": "Acme, Inc.", "location": "Ely, UK", "description": "<p>A</p>",
         "published_at": None},
    ),
    "feed": (rss(item(1)), {"company": "acme"}),
    "json": (
        [{"id": 1, "title": "Cook", "url": LINK, "created_at": "Thu Jan 01 00:00:00 UTC 2026"}],
        {"published_at": JAN_1},
    ),
}  # fmt: skip
