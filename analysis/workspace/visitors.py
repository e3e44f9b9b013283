"""The folder that a server keeps work in: its owner's workspace, or one for each visitor."""

import logging
import os
import re
import secrets
import shutil
import stat
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from platformdirs import user_data_path

from analysis.core.errors import UserError
from analysis.core.files import read_json, write_json
from analysis.core.versions import digest
from analysis.workspace.migrations import migrate_selection, migrate_settings
from analysis.workspace.store import Workspace

VISITOR_BYTES = 500 * 2**20
VISITOR_JOBS = 16
VISITOR_JOB_SECONDS = 15 * 60
VISITOR_JOB_BYTES = 6 * 2**30
MOST_VISITORS = 200
EXAMPLE_BYTES = 300 * 2**20
FORMAT = 1
_OUR_NAMES = (
    r"networks|uploads|cache|visitors|(settings.*|workspace)\.json|\w+\.lock|open\.html|tmp.*\.unfinished"
)

_enrolling = threading.Lock()


def default_folder() -> Path:
    return user_data_path("eigenscope", appauthor=False)


def new_token() -> str:
    return secrets.token_hex(24)


def is_token(text: str) -> bool:
    return re.fullmatch(r"[0-9a-f]{48}", text) is not None


@dataclass(frozen=True)
class Workspaces:
    """One workspace for the person at the machine or, if `shared`, one for each browser's secret token.

    A visitor's folder is deleted after `expire_days` without a request, and never if that is None.
    """

    folder: Path
    shared: bool = False
    visitor_bytes: int = VISITOR_BYTES
    most_visitors: int = MOST_VISITORS
    class_code: str | None = None
    expire_days: float | None = None
    owner_token: str = field(default_factory=new_token)

    def prepare(self) -> None:
        """Make the folder and close it to other accounts. Refuse one from a newer version."""
        self.folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        match read_json(stamp := self.folder / "workspace.json"):
            case {"format": int(found)} if found > FORMAT:
                raise UserError(
                    f"The workspace {self.folder} is from a newer Eigenscope. Upgrade, or use --workspace."
                )
        with suppress(OSError):  # on a full disk, the server must start so that things can be deleted
            write_json(stamp, {"format": FORMAT})
        # A folder that holds other things too, such as a home folder, is not ours to close.
        names = list(self.folder.iterdir())
        ours = [path for path in names if re.fullmatch(_OUR_NAMES, path.name)]
        is_all_ours = ours == names and not self.folder.stat().st_mode & stat.S_ISVTX
        try:
            for path in [self.folder, *ours] if is_all_ours else ours:
                path.chmod(0o700 if path.is_dir() else 0o600)
        except OSError as error:
            logging.getLogger("eigenscope").warning("Other accounts may be able to read your work: %s", error)
        for folder in (self.folder, *self._visitors()):
            migrate_selection(Workspace(folder))
            with suppress(OSError):
                migrate_settings(Workspace(folder))
        self.tidy()

    def tidy(self) -> None:
        """Delete the folders that have expired, and what a crash or a cancelled job left unfinished."""
        Workspace(self.folder).clear_unfinished()
        for folder in self._visitors():
            with suppress(OSError):
                if self.expire_days and folder.stat().st_mtime < time.time() - self.expire_days * 24 * 3600:
                    shutil.rmtree(folder)
            Workspace(folder).clear_unfinished()

    def note_visit(self, token: str) -> bool:
        """Record that this visitor is still here. False if they have no folder."""
        try:
            os.utime(self.of(token).folder)
        except FileNotFoundError:
            return False
        return True

    def has_room(self) -> bool:
        return len(self._visitors()) < self.most_visitors

    def enrol(self, token: str) -> bool:
        """Give this visitor a folder. False if there is no room for another."""
        with _enrolling:
            if self.has_room():
                self.of(token).folder.mkdir(parents=True, exist_ok=True)
            return self.of(token).folder.exists()

    def _visitors(self) -> list[Path]:
        return list(self.folder.glob("visitors/" + "[0-9a-f]" * 24))

    @property
    def examples(self) -> Workspace:
        """Where the server computes the pages' examples. No visitor can write here."""
        return Workspace(self.folder / "cache" / "examples", cache_bytes=EXAMPLE_BYTES)

    def of(self, token: str) -> Workspace:
        examples = self.examples.results.folder
        if not self.shared:
            return Workspace(self.folder, examples=examples)
        # The folder's name is a hash, so that a listing or a log gives nobody's token away.
        return Workspace(
            self.folder / "visitors" / digest(token), self.visitor_bytes, self.visitor_bytes, examples
        )
