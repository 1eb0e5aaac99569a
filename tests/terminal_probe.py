"""Says which signals and lines reach it. For tests/system/terminal.bats."""

import os
import signal
import sys
from types import FrameType


def say(text: str) -> None:
    columns, rows = os.get_terminal_size(2)
    os.write(1, f"{text} {columns}x{rows}\n".encode())


def on_signal(number: int, _frame: FrameType | None) -> None:
    say(signal.Signals(number).name)


def main() -> None:
    for name in ("INT", "TERM", "HUP", "QUIT", "USR1", "USR2", "WINCH"):
        signal.signal(signal.Signals[f"SIG{name}"], on_signal)
    say("started")
    while (line := sys.stdin.readline().strip()) != "exit":
        if line == "stop-self":
            os.kill(os.getpid(), signal.SIGSTOP)
        elif line == "stop-group":
            os.kill(0, signal.SIGTSTP)
        elif line:
            say(f"read {line}")
        else:
            sys.exit("no more input")
    sys.exit(7)


main()
