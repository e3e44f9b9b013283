"""Names that tell apart results made with different settings."""

import zlib
from collections.abc import Collection

from analysis.core.parameters import Parameters

_LONGEST_VALUE = 30


def name_with_settings(title: str, *parameters: Parameters, shown: Collection[str] = ()) -> str:
    """The title, then each setting that is neither at its default nor `shown` by the title already."""
    changed = [
        f"{setting.name} = {abridged(str(value))}"
        for group in parameters
        for setting in group.settings()
        if setting.name not in shown and (value := getattr(group, setting.name)) != setting.default
    ]
    return ", ".join([title, *changed])


def abridged(text: str) -> str:
    """A long text's start and checksum, so that texts which start alike still differ."""
    return text if len(text) <= _LONGEST_VALUE else f"{text[:20]}… {zlib.crc32(text.encode()):08x}"
