"""Made-up adverts."""

import random

_COMPANIES = {
    "Tidepool Robotics": "builds robots that inspect harbour walls",
    "Paper Lantern": "makes reading apps for schools",
    "Quillfeather Bank": "runs accounts for small co-operatives",
    "Mossy Stone Energy": "balances village power grids",
    "Third Orchard": "forecasts harvests from satellite pictures",
    "Slow Comet Games": "makes puzzle games for long journeys",
    "Bramble Health": "books home visits for rural clinics",
    "Night Ferry Freight": "plans routes for electric barges",
    "Inkwell Maps": "draws maps for hikers",
    "Copper Kettle Labs": "tests drinking water",
    "Open Meadow": "counts bees with microphones",
}
_ROLES = {
    "Backend Engineer": "Python, PostgreSQL and Redis",
    "Rust Developer": "Rust and Linux",
    "Frontend Engineer": "TypeScript and React",
    "Site Reliability Engineer": "Kubernetes, Terraform and AWS",
    "Data Scientist": "Python, SQL and PyTorch",
    "Product Designer": "Figma",
    "Android Developer": "Kotlin",
    "Platform Engineer (Go)": "Golang and Docker",
    "Data Engineer": "SQL, Airflow and Kafka",
    "Embedded Engineer": "C++ and Linux",
}
# The place, then the currency and the usual pay there, in thousands a year.
_PLACES = [
    ("Remote, Europe", "€", 70),
    ("Remote, worldwide", "$", 90),
    ("Remote (US)", "$", 130),
    ("Berlin, Germany (hybrid)", "€", 70),
    ("Lisbon, Portugal", "€", 45),
    ("London, UK (hybrid)", "£", 70),
    ("Nairobi, Kenya", "$", 40),
    ("Toronto, Canada", "CA$", 110),
    ("New York, NY (on-site)", "$", 150),
]
_LEVELS = {"Junior ": 0.7, "": 1.0, "Senior ": 1.25, "Staff ": 1.5}


def advert(number: int) -> dict[str, str]:
    """The elements of an RSS item, always the same for one number."""
    pick = random.Random(number)
    company, role = pick.choice(list(_COMPANIES)), pick.choice(list(_ROLES))
    place, currency, usual = pick.choice(_PLACES)
    level = pick.choice(list(_LEVELS))
    low = 5 * round(usual * _LEVELS[level] / 5)
    return {
        "title": level + role,
        "company": company,
        "location": place,
        "salary": f"{currency}{low}k - {currency}{low + 20}k" if pick.random() < 0.75 else "",
        "description": (
            f"<p>{company} {_COMPANIES[company]}. We are made up, and so is this job.</p>"
            f"<h3>What you would do</h3><ul><li>Work with {_ROLES[role]}.</li>"
            "<li>Take a feature from its first sketch to its users.</li>"
            "<li>Leave things simpler than you found them.</li></ul>"
        ),
    }
