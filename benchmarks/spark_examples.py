"""The time of Examples 1 and 2, alone and on every core: python -m benchmarks.spark_examples"""

import time
from contextlib import nullcontext

from analysis.experiments.spark_examples import StudyParameters, example_1, example_2
from analysis.parallel import workers


def main() -> None:
    for study, networks in ((example_1, 1_800), (example_2, 3_600)):
        for where, context in (("one process", nullcontext), ("all cores", workers)):
            started = time.perf_counter()
            with context():
                study(StudyParameters())
            print(f"{study.__name__}, {networks:,} networks, {where}: {time.perf_counter() - started:.1f} s")


if __name__ == "__main__":
    main()
