"""Plain headings for the tables of the SPARK paper's studies, whose columns have code names."""

import pandas as pd

from analysis.inference.stepdown import LEVEL
from analysis.spark.definitions import INDICES

SETTINGS = {
    "density": "Density",
    "within_ratio": "ρ",
    "within_imbalance": "Within",
    "between_imbalance": "Between",
    "first": "First ρ",
    "second": "Second ρ",
}
HEADINGS = SETTINGS | {
    "population": "ρ",
    "index": "Index",
    "mean": "Mean",
    "sd": "SD",
    "networks": "Networks",
    "df_between": "df between",
    "df_within": "df within",
    "difference": "Difference",
}


def with_headings(table: pd.DataFrame) -> pd.DataFrame:
    """Settings become text, so that 0.2 does not read as 0.2000. Significant rows are marked."""
    table = table.assign(**{name: table[name].map("{:g}".format) for name in SETTINGS if name in table})
    if "index" in table:
        table["index"] = table["index"].map(lambda key: INDICES[key].title)
    table.attrs["marked"] = table.index[table["p"] <= LEVEL].tolist() if "p" in table else []
    return table.rename(columns=HEADINGS)
