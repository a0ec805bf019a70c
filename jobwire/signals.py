"""The ways a process is asked to stop: Ctrl-C, SIGTERM, and its terminal closing."""

import asyncio
import signal
from collections.abc import Callable, Iterable

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


def on_stop(action: Callable[[], object], signals: Iterable[int] = STOP_SIGNALS) -> None:
    for number in signals:
        under_nohup = number == signal.SIGHUP and signal.getsignal(number) is signal.SIG_IGN
        if not under_nohup:
            asyncio.get_running_loop().add_signal_handler(number, action)
