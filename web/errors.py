"""Why the site could not be served or exported."""


class SiteError(Exception):
    """Its text is one line for the operator."""


class ListenError(SiteError):
    """The address can't be listened on."""
