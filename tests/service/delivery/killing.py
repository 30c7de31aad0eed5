"""Running `check` in a forked process that is killed on the way.

The process counts its steps: before and after each SQL statement, commit, SMTP exchange, page and write of results.
Each step belongs to a phase, by the functions that it is inside, and a plan names the step at which to die.
"""

import gc
import json
import os
import signal
import smtplib
import sys
import time
import traceback
from collections import Counter

from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.utils import CursorWrapper

from pubwatch.cli.commands.check import run_round
from pubwatch.cli.display import output, rounds
from pubwatch.settings import Settings

STEPS = [
    (CursorWrapper, "_execute"),
    (CursorWrapper, "_executemany"),
    (BaseDatabaseWrapper, "_commit"),
    (smtplib.SMTP, "send"),
    (smtplib.SMTP, "getreply"),
    (rounds.Report, "progress"),
    (output, "print_records"),
]
#: The phase of a kill after a set time, which can fall anywhere.
TIMER = "timer"
#: A step's phase is that of the innermost of these functions on the stack.
PHASES = {
    "leased": "leasing",
    "exchange": "leasing",
    "_check_on": "fetching",
    "store_results": "recording",
    "Report.print_events": "printing",
    "review": "reviewing",
    "gather": "gathering",
    "_send": "sending",
    "_store_progress": "marking",
}


class Check:
    """`check`, started at once. It dies at `step`, a phase and a number, or after `seconds`."""

    def __init__(self, stem, step=None, seconds=0, everything=True):
        self.out, self.notes = stem.with_suffix(".out"), stem.with_suffix(".json")
        self.step, self.steps, self.began = step, Counter(), time.monotonic()
        self.pid = os.fork()
        if not self.pid:
            try:
                self._run(seconds, everything)
                os._exit(0)
            finally:
                traceback.print_exc(file=sys.__stderr__)
                os._exit(70)

    def wait(self):
        """Return the events that it printed, and set `was_killed`, its last `phase`, its `steps` and its `seconds`."""
        code = os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])
        assert code in (0, -signal.SIGKILL)
        self.was_killed, self.seconds = code != 0, time.monotonic() - self.began
        self.phase, self.steps = json.loads(self.notes.read_text())
        return [json.loads(line) for line in self.out.read_text().splitlines()]

    def _run(self, seconds, everything):
        gc.disable()  # or it would copy all the memory that it shares with the tests
        sys.stdout, sys.stderr = self.out.open("w"), self.out.with_suffix(".err").open("w")
        for owner, name in STEPS:
            setattr(owner, name, self._counted(getattr(owner, name)))
        signal.signal(signal.SIGALRM, lambda *_: self._die(TIMER))
        signal.setitimer(signal.ITIMER_REAL, seconds)
        run_round(Settings.from_environment(), everything=everything, format="jsonl")
        signal.setitimer(signal.ITIMER_REAL, 0)
        self.notes.write_text(json.dumps([None, self.steps]))

    def _counted(self, function):
        def with_steps(*args, **kwargs):
            self._count()
            result = function(*args, **kwargs)
            self._count()
            return result

        return with_steps

    def _count(self):
        phases = (PHASES.get(frame.f_code.co_qualname) for frame, _ in traceback.walk_stack(None))
        phase = next(filter(None, phases), "other")
        self.steps[phase] += 1
        if self.step == (phase, self.steps[phase]):
            self._die(phase)

    def _die(self, phase):
        self.notes.write_text(json.dumps([phase, self.steps]))
        os.kill(os.getpid(), signal.SIGKILL)
