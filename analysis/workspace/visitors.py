"""Whose workspace a request belongs to."""

import re
import secrets
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_data_path

from analysis.workspace.store import Workspace, digest

VISITOR_BYTES = 500 * 2**20
VISITOR_JOBS = 4
VISITOR_JOB_SECONDS = 15 * 60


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

    def of(self, token: str) -> Workspace:
        if not self.shared:
            return Workspace(self.folder)
        # The folder's name is a hash, so that a listing or a log gives nobody's token away.
        return Workspace(self.folder / "visitors" / digest(token), self.visitor_bytes, self.visitor_bytes)
