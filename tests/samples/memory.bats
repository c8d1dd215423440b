#!/usr/bin/env bats
# prof-memory on real profiles, against figures computed independently from their files.
# shellcheck disable=SC2016
load ../helper

setup() {
    need_samples
    cd "$BATS_TEST_TMPDIR" || return
}

# Turns lines of LABEL,BYTES,MICROSECONDS into "LABEL MiB@ms".
in_mib() {
    LC_ALL=C awk -F, '{ printf "%s %.2f@%.3f\n", $1, $2 / 1048576, $3 / 1000 }'
}

# card SAMPLE RANK: chooses the card that the helpers below look at.
card() {
    profile=("$SAMPLES/$1" -r "$2" --no-header)
}

peak() {
    prof-memory peak "${profile[@]}" --name "$1" -c "component,$2_bytes,$2_at_us" | in_mib
}

found() {
    prof-memory tensors "${profile[@]}" "$@" | wc -l
}

# peaks ZERO ALLOCATED RESERVED ACTIVE APP COMPONENT...
peaks() {
    same "$(prof-export memory "${profile[@]}" -c origin_us | sort -u)" "$1"
    same "$(peak +GE allocated; peak +GE reserved; peak +GE active; peak APP reserved)" \
        "$(printf '%s\n' "PTA+GE $2" "PTA+GE $3" "PTA+GE $4" "APP $5")"
    same "$(prof-memory components "${profile[@]}" -c component,reserved_bytes,time_us | in_mib)" \
        "$(printf '%s\n' "${@:6}")"
}

# searches WINDOW 'ALL UNRELEASED SMALL_ATEN ALIVE CHANGED'
searches() {
    same "$(found) $(found --unreleased) $(found --name aten --size 0..65KiB) $(found --time "$1") $(found --time "$1" --changed)" "$2"
}

# holders 'COUNT KIB UNLISTED_MIB'; the rows also add up to the peak.
holders() {
    prof-memory holders "${profile[@]}" -c name,count,bytes >holders.csv
    same "$(LC_ALL=C awk -F, '$1 == "(unlisted)" { rest = $3; next } { n += $2; sum += $3 }
        END { printf "%d %.1f %.2f", n, sum / 1024, rest / 1048576 }' holders.csv)" "$1"
    same "$(awk -F, '{ sum += $3 } END { printf "%.0f", sum }' holders.csv)" \
        "$(prof-memory peak "${profile[@]}" --name +GE -c allocated_bytes)"
}

@test "level 0, rank 0" {
    card 2025-level0 0
    peaks 1736405443756384.100 1188.11@164.800 1526.75@124.977 1187.98@164.800 2109.60@0.000 \
        'APP 1452.00@82.996' 'HCCL 404.06@82.996'
    searches 160ms..170ms '184 24 45 56 32'
    holders '41 498238.5 701.55'
}

@test "level 1, rank 0" {
    card 2025-level1 0
    peaks 1736408883573957.920 1261.04@169.439 1526.75@130.656 1187.98@169.285 2113.73@159.975 \
        'APP 1452.00@83.128' 'HCCL 404.06@83.128'
    searches 160ms..170ms '184 24 45 114 98'
    holders '43 572989.5 701.48'
}

@test "level 1, rank 1" {
    card 2025-level1 1
    peaks 1736408883576247.350 1261.04@173.485 1526.75@133.041 1187.98@172.682 2113.73@159.972 \
        'APP 1452.00@79.740' 'HCCL 404.06@79.740'
    searches 160ms..170ms '184 24 45 108 100'
    holders '43 572989.5 701.48'
}

@test "four ranks, rank 0" {
    card train-4rank 0
    peaks 1764246877074330.300 10282.75@316.641 10372.00@0.000 10282.75@316.641 11925.02@8.372 \
        'APP 10372.00@2.205' 'HCCL 1241.70@2.205' 'SLOG 158.65@2.205'
    searches 100ms..200ms '3103 1 451 887 487'
    holders '623 6121259.0 4304.96'
}

@test "four ranks, rank 2" {
    card train-4rank 2
    peaks 1764246877074815.290 10818.06@387.437 10868.00@0.000 10818.06@387.437 12675.37@8.327 \
        'APP 10868.00@10.879' 'HCCL 1488.96@10.879' 'SLOG 161.34@10.879'
    searches 100ms..200ms '3226 5 551 664 558'
    holders '331 6669406.0 4304.97'
}

@test "ranks without memory files are named, and not counted as zero" {
    try 0 'prof-memory "$SAMPLES/train-4rank" --by rank,device -c rank,device --no-header'
    prints 2,4 0,0
    says memory
}

@test "a thinned curve keeps the peak" {
    try 0 'prof-memory curve "$SAMPLES/train-4rank" -r 0 --points 50 -c series,bytes,time_us | grep allocated | sort -s -t, -k2,2nr'
    [ "${#lines[@]}" -le 50 ]
    same "$(in_mib <<<"${lines[0]}")" 'PTA+GE allocated 10282.75@316.641'
}

@test "static graphs" {
    local file=$SAMPLES/static-graph/static_op_mem.csv graph
    for graph in 0 1; do
        same "$(prof-memory static "$file" --graph $graph --no-header | wc -l)" 27
        same "$(prof-memory static "$file" --graph $graph --name data --size 0..35KiB --no-header | wc -l)" 2
        prof-memory static-curve "$file" --graph $graph --no-header | LC_ALL=C awk -F, '$3 > most { most = $3; at = $2 }
            END { printf "%d points, %.2f at %d, total %.1f, %d at %d\n", NR, most / 1024, at, $4 / 1024, $3, $2 }' >>curves
    done
    same "$(<curves)" $'24 points, 5497.93 at 17, total 17210.5, 0 at 33\n26 points, 8496.46 at 32, total 19910.5, 0 at 36'
}

# figures PROFILE: what stays the same from run to run. The peak of PTA+GE does not, since it
# depends on how the two interleave.
figures() {
    prof-memory peak "$1" -r 0 -c component,allocated_bytes,reserved_bytes,active_bytes | grep -E '^(PTA|GE),'
    prof-memory components "$1" -r 0 -c component,reserved_bytes
    prof-memory tensors "$1" -r 0 -c bytes --sort bytes
}

@test "databases agree with the text files of the same workload" {
    local level
    for level in level0 level1 level2; do
        figures "$SAMPLES/2025-db/$level" >database.txt
        figures "$SAMPLES/2025-$level" >text.txt
        agree 'cat database.txt' 'cat text.txt'
    done
}

@test "raw events pair into the blocks that the framework lists" {
    cp "$SAMPLES/2025-db/level1/rank0_ascend_pt/ASCEND_PROFILER_OUTPUT/ascend_pytorch_profiler_0.db" whole.db
    cat whole.db >raw.db
    sqlite3 raw.db 'DROP TABLE OP_MEMORY'
    agree 'prof-export tensors whole.db --name cann:: --sort alloc_us | cut -d, -f3-' \
        'prof-export tensors raw.db --sort alloc_us | cut -d, -f3-'
    try 0 'prof-export tensors "$SAMPLES/msprof-db" --no-header | wc -l'
    prints 247
}

@test "msprof-db: memory that was pasted in from a later run starts at 0" {
    try 0 'prof-memory curve "$SAMPLES/msprof-db" -c time_us --no-header | sed -n "1p; \$p"'
    prints 0.000 1612044.730
    says 'no memory record lies within the profiling session'
}

@test "older files parse, and times that a spreadsheet rounded still give the sizes" {
    try 0 'prof-memory "$SAMPLES/2023-edited/rank0" -n 1 -c component,allocated_bytes,active_bytes --no-header'
    prints PTA,4823308800,
    try 0 'prof-memory "$SAMPLES/2023-edited/rank1" --name APP -c reserved_bytes --no-header'
    prints 11272585216
    try 1 'prof-memory curve "$SAMPLES/2023-edited/rank1"'
    says 1.69512E+15
}

@test "a GPU's trace gives its peak, and the holders at that peak" {
    need_samples
    local trace=$SAMPLES/gpu/h100/bert-small.json.gz
    try 0 "prof-memory '$trace' -c component,allocated_bytes,reserved_bytes,unused_bytes --no-header"
    prints PyTorch,101305344,121634816,30129664
    try 0 "prof-memory holders '$trace' --by none -c bytes --no-header"
    prints 101305344
    says_nothing
}
