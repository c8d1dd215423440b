"""peer_duckdb.py summary|export FILE: one COPY, with the columns declared and no sniffing."""

import sys

import duckdb

from columns import COLUMNS

job, path = sys.argv[1:]
with open(path) as file:
    types = dict.fromkeys(file.readline().rstrip("\n").split(","), "VARCHAR")
types.update({vendor: "DECIMAL(18,3)" for _, vendor, kind in COLUMNS if kind == "time"})
rows = f"""read_csv('{path}', auto_detect = false, header = true, quote = '"', escape = '"',
    nullstr = 'N/A', columns = {types})"""

CONVERSIONS = {
    "absent": "NULL",
    "stamp": "rtrim({}, chr(9))",
    "shapes": "replace(trim({}, '\"'), ',', 'x')",
}

if job == "summary":
    query = f"""
        SELECT type, core, count(*) AS count, sum(us) AS total_us, avg(us) AS mean_us,
            min(us) AS min_us, max(us) AS max_us, stddev_pop(us) AS stddev_us,
            100 * total_us / sum(total_us) OVER () AS share_pct
        FROM (SELECT Type AS type, "Accelerator Core" AS core, "Duration(us)" AS us FROM {rows})
        WHERE core <> 'COMMUNICATION' GROUP BY type, core ORDER BY total_us DESC"""
else:
    cells = (CONVERSIONS.get(kind, "{}").format(f'"{vendor}"') + f' AS "{name}"'
             for name, vendor, kind in COLUMNS)
    query = f"SELECT {', '.join(cells)} FROM {rows}"
duckdb.execute("SET enable_progress_bar = false")
duckdb.execute(f"COPY ({query}) TO '/dev/stdout' (FORMAT csv, USE_TMP_FILE false)")
