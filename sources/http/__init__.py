"""The one HTTP client: limits, politeness and address checks."""

from sources.http.client import Client
from sources.http.errors import StatusError
from sources.http.messages import RequestRules, Response
from sources.http.turns import Reserve

__all__ = ["Client", "RequestRules", "Reserve", "Response", "StatusError"]
