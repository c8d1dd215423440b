"""peer_pandas.py summary FILE: the C parser on three columns, with the keys as categories."""

import sys

import pandas as pd

types = {"Type": "category", "Accelerator Core": "category", "Duration(us)": "float64"}
rows = pd.read_csv(sys.argv[2], usecols=list(types), dtype=types, na_filter=False)
rows.columns = ["type", "core", "us"]
times = rows[rows.core != "COMMUNICATION"].groupby(["type", "core"], observed=True).us
result = times.agg(count="size", total_us="sum", mean_us="mean", min_us="min", max_us="max")
result["stddev_us"] = times.std(ddof=0)
result["share_pct"] = 100 * result.total_us / result.total_us.sum()
result.sort_values("total_us", ascending=False).to_csv(sys.stdout, float_format="%.3f")
