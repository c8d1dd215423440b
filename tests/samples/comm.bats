# prof-comm, and the sources of its records, on real profiles.
# shellcheck disable=SC2016

load ../helper

# in_ms: rounds the cells with a decimal point from microseconds to milliseconds.
in_ms() {
    awk -F, -v OFS=, '{ for (i = 1; i <= NF; i++) if ($i ~ /\./) $i = sprintf("%.3f", $i / 1000) } 1' \
        <<<"$output"
}

@test "train-4rank: who waits and who causes it, from JSON and from analysis.db" {
    need_samples
    for source in text db; do
        prof-export comm "$SAMPLES/train-4rank" --using $source >comm.csv
        try 0 'prof-comm stragglers comm.csv -c rank,elapsed_us,wait_us,last_count,caused_us --no-header'
        says_nothing
        same "$(in_ms)" "$(printf '%s\n' 3,261.498,159.695,15,349.158 2,277.650,175.782,5,316.181 \
            0,420.174,318.340,5,168.721 1,441.708,339.939,3,159.695)"
        try 0 'prof-comm comm.csv -r 0 --by group -n 1 -c group,wait_us --no-header'
        same "$(in_ms)" pp,312.203
    done
    try 0 'prof-comm stragglers "$SAMPLES/train-4rank" -r 0 -c wait_us --no-header'
    same "$(in_ms)" 318.340
}

@test "train-4rank: the longest waiting is between stages, and half of the job blames nobody" {
    need_samples
    try 0 'prof-comm stragglers "$SAMPLES/train-4rank" -c rank,between_stages_us,blame --no-header -n 2'
    same "$(in_ms)" "$(printf '%s\n' 3,330.729,stage 2,316.181,stage)"
    try 0 'prof-comm stragglers "$SAMPLES"/train-4rank/rank_[01]_* -c blame --no-header'
    prints missing missing
}

@test "train-4rank: links and transfer time, from JSON and from analysis.db" {
    need_samples
    for source in text db; do
        prof-export links "$SAMPLES/train-4rank" --using $source >links.csv
        try 0 'prof-comm links links.csv -r 0 --sort dst -n 2 -c dst,bytes,gb_per_s --no-header'
        prints 1,1127447136,18.944 2,639107168,19.102
        try 0 'prof-comm links links.csv -c slow,transport --no-header | LC_ALL=C sort -u'
        prints ,HCCS no,HCCS
        try 0 'prof-comm transfer links.csv -r 0 -c transit_us --no-header'
        prints 92970.960
    done
}

@test "2025-level1 has no metadata, and two ranks of eight" {
    need_samples
    try 0 'prof-comm links "$SAMPLES/2025-level1" -r 0 --sort dst,unmapped -c dst,unmapped --no-header'
    prints 1, ,17522688603477080586:0-{2..7}
    says 'unknown rank: 6'
    try 0 'prof-comm stragglers "$SAMPLES/2025-level1"'
    says 'missing from 4 of 4' 'at least 8'
}

@test "2023-edited: an old matrix, and two sends of one name" {
    need_samples
    try 0 'prof-comm links "$SAMPLES/2023-edited" --by src,transport -w ".kind == \"p2p\"" --sort src -c src,transport,bytes --no-header'
    prints 0,RDMA,20971520 1,RDMA,20971520
    try 0 'prof-comm "$SAMPLES/2023-edited" --name send --by op -c count,wait_us --no-header'
    prints 2,
}

# within NANOSECONDS 'PIPELINE' 'PIPELINE': the same cells, but for that much in the times.
within() {
    try 0 "$2 >first.csv"
    try 0 "$3 >second.csv"
    same "$(paste -d, first.csv second.csv | awk -F, -v limit="$1" '{
        for (i = 1; i <= NF / 2; i++) {
            a = $i; b = $(i + NF / 2)
            if (a "" != b "" && (a !~ /\./ || b == "" || ((a - b) * 1000) ^ 2 > (limit + 0.5) ^ 2)) print
        }
    } END { if (NR < 3) print "too few rows" }')" ""
}

@test "the main database gives analysis.db's operations and links" {
    need_samples
    local level
    local comm='-c rank,step,kind,op,name,group_id,elapsed_us,bytes,vendor_transit_us,vendor_wait_us,vendor_sync_us'
    local links='-c rank,step,kind,name,group_id,src,dst,dst_index,transport,bytes,transit_us --sort rank,dst_index'
    for level in 1 2; do
        cp -r --no-preserve=mode "$SAMPLES/2025-db/level$level" run$level
        rm run$level/*/*/analysis.db
        within 7 "prof-export comm \"\$SAMPLES/2025-db/level$level\" $comm" "prof-export comm run$level $comm"
        within 15 "prof-export links \"\$SAMPLES/2025-db/level$level\" $links" "prof-export links run$level $links"
    done
}

@test "level 0 has operations but no sizes or links" {
    need_samples
    try 0 'prof-comm "$SAMPLES/2025-db/level0" -r 0 -c op,count,bytes,matched_count --no-header'
    prints allReduce,4,,4
    try 1 'prof-comm links "$SAMPLES/2025-db/level0"'
    says Level1
}
