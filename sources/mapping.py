"""The `[sources.fields]` table of a `json` source."""

from msgspec import Struct, structs


class Fields(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """JMESPath expressions. An empty one reads nothing."""

    # In the whole response:
    items: str = "not_null(jobs, data, results, items, @)"  # the list of jobs
    next: str = ""  # the address of the next page
    total: str = ""  # the number of jobs on all pages

    # In one job:
    id: str = "id"  # if it finds nothing, the link
    title: str = "title"
    url: str = "url"
    company: str = "company"
    location: str = "location"  # text, or a list of places
    description: str = "description"  # HTML
    published_at: str = "published_at || created_at"
    expires_at: str = "expires_at"
    workplace: str = ""  # "remote", "hybrid" or "onsite"; true means remote
    countries: str = ""  # ISO codes or names
    salary: str = "salary"  # free text
    salary_min: str = ""
    salary_max: str = ""
    currency: str = ""
    period: str = ""  # such as "year" or "hourly"
    employment: str = ""  # such as "Full-time"
    tags: str = "tags"

    def __post_init__(self) -> None:
        import jmespath

        for key, expression in structs.asdict(self).items():
            try:
                if expression or key in ("items", "title", "url"):
                    jmespath.compile(expression)
            except (ValueError, RecursionError):
                raise ValueError(
                    f'{key} is not a JMESPath expression; write it like "company.name", and put'
                    " double quotes around a key that holds a space or a hyphen"
                ) from None
