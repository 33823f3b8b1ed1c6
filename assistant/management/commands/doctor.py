from typing import Any

from django.core.management import BaseCommand

from assistant.operating import doctor


class Command(BaseCommand):
    help = "Examine this installation, and say how to fix each problem. Exits with 1 if there is any."
    requires_system_checks = []  # It reports them, where they would stop it.

    def handle(self, *args: Any, **options: Any) -> None:
        problems = 0
        for topic, finding in doctor.examine():
            problems += finding.is_problem
            self._say(finding.verdict, f"{topic}: {finding.words}")
            if finding.fix:
                self._say("", f"Fix: {finding.fix}")
        self.stdout.write(f"\n{problems or 'No'} problem{'s' * (problems != 1)}.")
        if problems:
            raise SystemExit(1)

    def _say(self, verdict: str, words: str) -> None:
        """The words may quote a server, which must not steer the terminal."""
        printable = "".join(letter if letter.isprintable() else " " for letter in words)
        self.stdout.write(f"{verdict:<8} {' '.join(printable.split())}")
        self.stdout.flush()
