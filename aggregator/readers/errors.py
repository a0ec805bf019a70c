"""Why a reader's request is turned down. Each message is fit to show beside the form."""

from sources.durations import in_words

ACCOUNT_GONE = "That account no longer exists."


class Refused(Exception):
    pass


class TooOften(Refused):
    def __init__(self, what: str, seconds: int) -> None:
        super().__init__(f"Too many {what}. Try again in {in_words(seconds)}.")
        self.seconds = seconds
