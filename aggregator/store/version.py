"""Which servers and which layouts of the keys this jobwire can work with."""

from aggregator.store import StoreError

FORMAT = 1
OLDEST_SERVER = 7


def check_format(found: str | None, holder: str = "the store") -> None:
    if found is None:
        return
    if not found.isdecimal():
        raise StoreError(f"{holder} has another program's `format` key; set `prefix`")
    if int(found) > FORMAT:
        raise StoreError(
            f"{holder} has format {found}, which is newer than this jobwire's {FORMAT}; "
            "upgrade jobwire"
        )


def is_supported(version: str) -> bool:
    return int(version.partition(".")[0]) >= OLDEST_SERVER
