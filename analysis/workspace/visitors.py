"""Whose workspace a request belongs to."""

import re
import secrets
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_data_path

from analysis.errors import UserError
from analysis.files import read_json, write_json
from analysis.versions import digest
from analysis.workspace.store import Workspace

VISITOR_BYTES = 500 * 2**20
VISITOR_JOBS = 16
VISITOR_JOB_SECONDS = 15 * 60
VISITOR_JOB_BYTES = 6 * 2**30
FORMAT = 1


def default_folder() -> Path:
    return user_data_path("eigenscope", appauthor=False)


def new_token() -> str:
    return secrets.token_hex(24)


def is_token(text: str) -> bool:
    return re.fullmatch(r"[0-9a-f]{48}", text) is not None


@dataclass(frozen=True)
class Workspaces:
    """One workspace for the person at the machine or, if `shared`, one for each browser's secret token."""

    folder: Path
    shared: bool = False
    visitor_bytes: int = VISITOR_BYTES

    def prepare(self) -> None:
        """Make the folder, refuse one from a newer version, and clear away what a crash left unfinished."""
        self.folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        stamp = self.folder / "workspace.json"
        found = (read_json(stamp) or {}).get("format", FORMAT)
        if found > FORMAT:
            raise UserError(
                f"The workspace {self.folder} is from a newer Eigenscope. Upgrade, or use --workspace."
            )
        write_json(stamp, {"format": FORMAT})
        for folder in (self.folder, *self.folder.glob("visitors/*")):
            Workspace(folder).clear_unfinished()

    def of(self, token: str) -> Workspace:
        if not self.shared:
            return Workspace(self.folder)
        # The folder's name is a hash, so that a listing or a log gives nobody's token away.
        return Workspace(self.folder / "visitors" / digest(token), self.visitor_bytes, self.visitor_bytes)
