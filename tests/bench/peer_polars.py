"""peer_polars.py summary|export FILE: a lazy scan with no type inference, streamed."""

import sys

import polars as pl

from columns import COLUMNS

job, path = sys.argv[1:]
numbers = {vendor: pl.Float64 for _, vendor, kind in COLUMNS if kind == "time"}
rows = pl.scan_csv(path, infer_schema=False, schema_overrides=numbers, null_values="N/A")


def convert(vendor, kind):
    if kind == "absent":
        return pl.lit(None, pl.String)
    cell = pl.col(vendor)
    if kind == "stamp":  # too long for a double
        return cell.str.strip_chars_end("\t")
    if kind == "shapes":
        return cell.str.strip_chars('"').str.replace_all(",", "x", literal=True)
    return cell


if job == "summary":
    time = pl.col("Duration(us)")
    result = (
        rows.filter(pl.col("Accelerator Core") != "COMMUNICATION")
        .group_by(type="Type", core="Accelerator Core")
        .agg(count=pl.len(), total_us=time.sum(), mean_us=time.mean(), min_us=time.min(),
             max_us=time.max(), stddev_us=time.std(ddof=0))
        .with_columns(share_pct=100 * pl.col("total_us") / pl.col("total_us").sum())
        .sort("total_us", descending=True)
    )
else:
    result = rows.select(convert(vendor, kind).alias(name) for name, vendor, kind in COLUMNS)
result.sink_csv(sys.stdout.buffer, float_precision=3)
