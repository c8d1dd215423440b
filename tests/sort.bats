#!/usr/bin/env bats
# --sort and --top on more than fits in memory, against sort(1).
# shellcheck disable=SC2016,SC2154

load helper

# 25 MB, which is four of the sorter's batches. Names share their first bytes, and many times tie.
setup_file() {
    export BIG=$BATS_FILE_TMPDIR/big.csv
    awk 'BEGIN { srand(1); print "task,name,start_us,duration_us,type"
        for (i = 0; i < 60000; i++)
            printf "%d,aclnnMatmul_%d,17000000000000%02d.%03d,%d.000,T%0*d\n",
                i, rand() * 5000, rand() * 100, rand() * 1000, rand() * 300, 1 + rand() * 700, 0 }' >"$BIG"
}

# as_sort 'OUR OPTIONS' 'OPTIONS OF SORT' [ROWS]
as_sort() {
    agree "prof-export kernels $BIG -c $(sed 1q "$BIG") --no-header -j 2 $1 | cksum && echo end" \
        "sed 1d $BIG | LC_ALL=C sort -s -t, $2 | sed -n '1,${3:-\$}p' | cksum && echo end"
}

@test "threads: --sort gives the order of a stable sort, by text, numbers and timestamps" {
    as_sort '--sort name' -k2,2
    as_sort '--sort -duration_us' -k4,4nr
    as_sort '--sort -start_us' -k3,3r
    as_sort '--sort duration_us,-name' '-k4,4n -k2,2r'
}

@test "--sort is stable for any number of rows" {
    local count
    for count in 1 2 3 4 5 7 8 9 12 31 32 33 100; do
        awk -v count=$count 'BEGIN { print "task,name,duration_us"
            for (i = 0; i < count; i++) printf "%d,a,%d.000\n", i, (count - i) * 7 % 11 }' >few.csv
        BIG=few.csv as_sort '--sort duration_us' -k3,3n
    done
}

@test "--top of any size is the head of that order" {
    for rows in 1 1500 25000 70000; do
        as_sort "--sort -duration_us -n $rows" -k4,4nr "$rows"
    done
}

@test "--sort holds far less than its input" {
    need_plain_build
    peak_under 40000 prof-export kernels "$BIG" "$BIG" "$BIG" "$BIG" --sort name -j 2
    same "$(wc -l <peak.out)" 240001
}

@test "--sort merges rows that are longer than its windows" {
    awk 'BEGIN { print "n,text"; for (text = "x"; length(text) < 3e6;) text = text text
        for (i = 0; i < 7; i++) print i * 3 % 7 "," substr(text, 1, i % 2 ? 9 : 4e6) }' >long.csv
    try 0 'prof-table --csv --no-header --sort n long.csv | awk -F, "{ print \$1, length(\$2) }"'
    prints '0 4000000' '1 9' '2 9' '3 9' '4 4000000' '5 4000000' '6 4000000'
}

@test "numbers sort before text, and unknown comes last either way" {
    put r.csv n,v 1,b 2, 3,-0.5 4,10 5,-20 6,é 7,0 8,-0 9,9 10,B
    try 0 'prof-table --csv --no-header -c n --sort v r.csv | paste -sd " "'
    prints '5 3 7 8 9 4 10 1 6 2'
    try 0 'prof-table --csv --no-header -c n --sort -v r.csv | paste -sd " "'
    prints '6 1 10 4 9 7 8 3 5 2'
}
