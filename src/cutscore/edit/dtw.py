"""The paper's time warping: each footage segment goes to one music segment, and each of those gets at least one."""

from collections.abc import Sequence

import numpy as np

from cutscore.arrays import Floats, Ints


def align(distances: Sequence[Floats], window_starts: Sequence[int]) -> tuple[float, Ints]:
    """The least summed distance, and the first footage segment of each music segment's run.

    The only steps are (t−1, m) and (t−1, m−1). `distances[m][i]` is between music segment `m` and footage segment
    `window_starts[m] + i`; pairs outside these windows are forbidden. The first window must start the footage and
    the last end it. Time and memory grow with the windows' summed size.
    """
    totals, totals_start = np.zeros(1), -1  # Before any music, nothing has been spent, up to segment −1.
    entries = []
    for column, start in zip(distances, window_starts, strict=True):
        places = np.arange(len(column))
        previous = start + places - 1 - totals_start
        arrival = np.where((previous >= 0) & (previous < len(totals)), totals.take(previous, mode="clip"), np.inf)
        # A run entered at s costs arrival[s] plus a difference of running sums, so one scan settles the column.
        spent = np.cumsum(column, dtype=np.float64)
        entering = arrival - (spent - column)
        best = np.minimum.accumulate(entering)
        entries.append(start + np.maximum.accumulate(np.where(entering == best, places, 0)))
        totals, totals_start = best + spent, start

    run_starts = [totals_start + len(totals)]
    for entry, start in zip(reversed(entries), reversed(window_starts), strict=True):
        run_starts.append(int(entry[run_starts[-1] - 1 - start]))
    return float(totals[-1]), np.array(run_starts[:0:-1])
