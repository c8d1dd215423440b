#!/usr/bin/env bats
# prof-export: a database's long tables, which threads read in slices, and which are held compactly.
# shellcheck disable=SC2016,SC2154

load helper

# database [SQL]: long.db has 300 kernels, of which the n-th has a counter of n, and as
# many memory records. The pages are small, so that each table has several.
database() {
    rm -f long.db
    sqlite3 long.db >/dev/null <<EOF
PRAGMA synchronous = OFF;
PRAGMA page_size = 512;
BEGIN;
CREATE TABLE STRING_IDS (id INTEGER PRIMARY KEY, value TEXT);
INSERT INTO STRING_IDS VALUES (1, 'add'), (2, 'AI_CORE'), (3, 'aic_total_cycles'), (4, 'aic_rate'),
    (5, 'PTA');
CREATE TABLE TASK (startNs, endNs, globalTaskId);
INSERT INTO TASK SELECT value * 1000, value * 1000 + 500, value FROM generate_series(1, 300);
CREATE TABLE COMPUTE_TASK_INFO (globalTaskId INTEGER PRIMARY KEY, name, taskType, blockDim);
INSERT INTO COMPUTE_TASK_INFO SELECT value, 1, 2, 8 FROM generate_series(1, 300);
CREATE TABLE TASK_PMU_INFO (globalTaskId, name, value);
INSERT INTO TASK_PMU_INFO SELECT value, 3, value FROM generate_series(1, 300);
CREATE TABLE MEMORY_RECORD (component, timestamp, totalAllocated, totalReserved);
INSERT INTO MEMORY_RECORD SELECT 5, value, value, 0 FROM generate_series(1, 300);
CREATE TABLE CANN_API (startNs, endNs, type, globalTid, name);
COMMIT;
${1:-}
EOF
}

# in_slices STATUS 'COMMAND': slices of any size give the output and messages of one plain scan.
in_slices() {
    try "$1" "$2 -j 1" || return
    local plain="$output$stderr" bytes
    for bytes in 1 500 2000; do
        try "$1" "PROF_CHUNK_BYTES=$bytes $2 -j 3" || return
        same "$output$stderr" "$plain" || return
    done
}

MEMORY='prof-export memory long.db -c allocated_bytes --no-header'
COPY='SELECT * FROM MEMORY_RECORD'
REPLACE='DROP TABLE MEMORY_RECORD; ALTER TABLE other RENAME TO MEMORY_RECORD'

@test "threads: slices give every row once, whatever the rowids" {
    local change
    for change in '' 'DELETE FROM MEMORY_RECORD WHERE rowid = 200' \
        'DELETE FROM MEMORY_RECORD WHERE rowid % 7 < 3' \
        'UPDATE MEMORY_RECORD SET rowid = rowid + (1 << 50) WHERE rowid > 20' \
        'UPDATE MEMORY_RECORD SET rowid = -rowid * rowid' \
        'UPDATE MEMORY_RECORD SET rowid = 9223372036854775807 WHERE rowid = 1' \
        'UPDATE MEMORY_RECORD SET timestamp = 1, totalAllocated = rowid % 2;
            DELETE FROM MEMORY_RECORD WHERE rowid IN (100, 101)' \
        'UPDATE MEMORY_RECORD SET timestamp = CAST(1 AS TEXT), totalAllocated = CAST(rowid AS TEXT);
            DELETE FROM MEMORY_RECORD WHERE rowid = 100' \
        'ALTER TABLE MEMORY_RECORD ADD _rowid_; UPDATE MEMORY_RECORD SET _rowid_ = 300 - oid' \
        "CREATE TABLE other (component, timestamp PRIMARY KEY, totalAllocated, totalReserved)
            WITHOUT ROWID; INSERT INTO other $COPY; $REPLACE"; do
        database "$change"
        in_slices 0 "$MEMORY"
        same "$output" "$(sqlite3 long.db 'SELECT totalAllocated FROM MEMORY_RECORD')"
    done
}

@test "threads: slices name bad rows by their place in the table" {
    database "DELETE FROM MEMORY_RECORD WHERE rowid = 100;
        UPDATE MEMORY_RECORD SET totalAllocated = 'much' WHERE rowid = 50;
        UPDATE MEMORY_RECORD SET totalAllocated = 1e300 WHERE rowid = 250"
    in_slices 1 "$MEMORY"
    says 'row 50: totalAllocated' '"much"' 'row 249: totalAllocated' '"1.0e+300"'
}

# padded BYTES: gives each memory record that many blanks after a figure, which is then text.
padded() {
    database "UPDATE MEMORY_RECORD SET totalAllocated = printf('%-*d', $1, totalAllocated)"
}

@test "threads: slices of long texts give every row once" {
    padded 100000
    in_slices 0 "$MEMORY"
    same "$output" "$(seq 300)"
}

@test "a slice holds little text" {
    need_plain_build
    padded 100000
    PROF_CHUNK_BYTES=30000 peak_under 20000 prof-export memory long.db -c allocated_bytes -j 2
    same "$(tail -n +2 peak.out)" "$(seq 300)"
}

# patch OFFSET BYTES: writes into long.db, at that offset from the root page of MEMORY_RECORD.
patch() {
    local root
    root=$(sqlite3 long.db "SELECT rootpage FROM sqlite_master WHERE name = 'MEMORY_RECORD'")
    printf '%b' "$2" | dd of=long.db bs=1 seek=$(((root - 1) * 512 + $1)) conv=notrunc status=none
}

@test "threads: slices pass over no damage that a plain scan meets" {
    # The root's first cell is its last five bytes: a leaf's page, and that leaf's last rowid.
    database
    patch 511 '\x7f'
    in_slices 0 "$MEMORY"
    same "$output" "$(seq 300)"

    database
    patch 507 '\x7f'
    in_slices 1 "$MEMORY"
    says corrupt

    # That rowid runs off the page, which SQLite notices only as it first reads the page.
    database
    patch 511 '\xff'
    in_slices 1 "$MEMORY"
    says corrupt
}

@test "a timestamp that is stored as text keeps every digit" {
    database "DELETE FROM MEMORY_RECORD; INSERT INTO MEMORY_RECORD VALUES
        (5, 1, '1736410576433745011', 0), (5, 1, '9223372036854775807', 0),
        (5, 1, '10000000000000000', 0), (5, 1, '0036410576433745011', 0),
        (5, 1, '9223372036854775808', 0), (5, 1, '17364105764337450x1', 0)"
    try 1 "$MEMORY"
    prints 1736410576433745011 9223372036854775807 10000000000000000 36410576433745011 '""' '""'
    says 'row 5: totalAllocated' 'row 6: totalAllocated'
}

@test "threads: counters of any size reach their kernels, from rows in any order" {
    local value='CASE value % 6 WHEN 0 THEN 0 WHEN 1 THEN value WHEN 2 THEN 4294967295
        ELSE CASE value WHEN 99 THEN 0.25 WHEN 171 THEN 4294967296 WHEN 201 THEN -3 END END'
    local order
    for order in value '-value' 'value * 37 % 301'; do
        database "INSERT INTO TASK_PMU_INFO SELECT value, 4, $value FROM generate_series(1, 300)
            WHERE value % 6 < 3 OR value IN (99, 171, 201, 297) ORDER BY $order"
        in_slices 0 'prof-export kernels long.db -c aic_cycles,aic_rate --no-header'
        same "$output" "$(sqlite3 -csv long.db "SELECT value, $value FROM generate_series(1, 300)")"
    done
}

@test "ids that are far apart join as those that are close" {
    local id='CASE globalTaskId % 3 WHEN 0 THEN globalTaskId << 40 WHEN 1 THEN 6000 - globalTaskId
        ELSE globalTaskId END'
    database "UPDATE TASK SET globalTaskId = $id; UPDATE COMPUTE_TASK_INFO SET globalTaskId = $id;
        UPDATE TASK_PMU_INFO SET globalTaskId = $id"
    try 0 'prof-export kernels long.db -c aic_cycles --no-header'
    same "$output" "$(seq 300)"
}

@test "a kernel with a negative id is no collective, and a collective has no counters" {
    database "UPDATE TASK SET globalTaskId = -globalTaskId;
        UPDATE COMPUTE_TASK_INFO SET globalTaskId = -globalTaskId;
        UPDATE TASK_PMU_INFO SET globalTaskId = -globalTaskId;
        CREATE TABLE COMMUNICATION_OP AS SELECT 0 AS startNs, 9 AS endNs, 5 AS opName"
    try 0 'prof-export kernels long.db -c name,aic_cycles -n 3 --no-header'
    prints PTA, add,1 add,2
    try 0 'prof-export -m export_summary -d long.db --output-dir out'
    same "$(cut -d, -f1,7 out/*/kernel_details.csv | sed -n 2,3p)" $'PTA,N/A\nadd,8'
}

@test "export_summary tells thousands of operations apart" {
    database 'INSERT INTO TASK SELECT value * 1000, value * 1000, value FROM generate_series(301, 9000);
        INSERT INTO COMPUTE_TASK_INFO SELECT value, 1, 2, value FROM generate_series(301, 9000)'
    try 0 'prof-export -m export_summary -d long.db --output-dir out -j 1'
    same "$(cut -d, -f7 out/*/kernel_details.csv | tail -n 8700)" "$(seq 301 9000)"
}

# calls COUNT: one call around that many of 1 us, the last of which is listed first.
calls() {
    database "INSERT INTO CANN_API SELECT ($1 - value) * 2000, ($1 - value) * 2000 + 1000, 1, 7, 1
        FROM generate_series(1, $1); INSERT INTO CANN_API VALUES (0, $1 * 3000, 1, 7, 2)"
}

@test "a call's self time counts more calls inside it than memory holds" {
    calls 100000
    prof-export calls long.db -c start_us,self_us --no-header >found
    { echo 0.000,200000.000 && seq -f %.3f,1.000 0 2 199998; } | cmp - found
    try 0 'prof-export api long.db -c name,self_us --no-header'
    prints AI_CORE,200000.000 add,100000.000
    try 1 'TMPDIR=/nonexistent prof-export calls long.db'
    says /nonexistent
}

@test "slices leave a descriptor for the calls' temporary file" {
    calls 200000
    try 0 'ulimit -n 11; prof-export calls long.db -j 6 -c start_us --no-header >found'
    same "$(wc -l <found)" 200001
}

@test "calls take no memory each" {
    need_plain_build
    calls 600000
    peak_under 20000 prof-export calls long.db -c self_us -j 2
    same "$(wc -l <peak.out)" 600002
}

@test "threads: kinds that share a database's timeline are what each is alone" {
    generate run ranks=2 steps=3 form=db
    find run -name analysis.db -delete
    local kinds paths kind
    for kinds in kernels,steps,comm comm,kernels,steps; do
        for paths in 'run -r 0' run; do
            for kind in ${kinds//,/ }; do
                echo "#$kind"
                # shellcheck disable=SC2086
                prof-export "$kind" $paths
            done >alone
            agree 'cat alone' "prof-export $kinds $paths -j 2"
        done
    done
    agree 'prof-export steps run -r 0' 'prof-export kernels,steps run -r 0 -c kernels.name |
        sed "1,/^#steps/d"'
}
