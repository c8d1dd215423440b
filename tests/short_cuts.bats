#!/usr/bin/env bats
# The short cuts by which cells are read and written give what the careful paths give.
# shellcheck disable=SC2016

load helper

# mixture BLANK: kernels whose cells take turns in having each form. A blank after a cell is no part
# of it, but rules out its short cut.
mixture() {
    awk -v blank="$1" 'BEGIN {
        times = split("0 0.0 7 12.5 0.52 33.350 .5 5. 9999.999 12345678 99999.999 0.020000 " \
            "0.0005 0.000499 1881.080500 1764246877073569.640 N/A -1.5 1e3 007.10", time, " ")
        numbers = split("0 7 48 999 1000 007 12345678 123456789 N/A -2 4.0", number, " ")
        texts = split("a ab a/b N/A n/a #N/A Add DT_BF16;FLOAT 算子", text, " ")
        shapes = split("1 N/A ;4 8x16;16 \"\"\"\"\"\" \"\"\"4\"\"\" \"8,16\" \"\"\"N/A\"\"\" " \
            "\"\"\"4096,1,8,128;4096,1,1,128;4096,1,1,128\"\"\"", shape, " ")
        print "Name,Duration(us),Wait Time(us),Block Dim,Input Formats,Input Shapes"
        for (i = 0; i < 500; i++) {
            OFS = blank ","
            print "k", "1.5", time[i % 23], number[i % 13], text[i % (i < 400 ? 9 : 11)], shape[i % 11] blank
        }
    }'
}

@test "a cell is read the same with and without its short cut" {
    mixture '' >plain.csv
    mixture ' ' >spaced.csv
    for setting in PROF_SCANNER=vector PROF_SCANNER=portable PROF_CHUNK_BYTES=300; do
        agree 'prof-export kernels spaced.csv' "$setting prof-export kernels plain.csv"
    done
    try 0 'prof-export kernels plain.csv -c wait_us --no-header | sed -n 13,16p'
    prints 0.020 0.001 0.000 1881.081
}

@test "among good rows, a short row and a row's first bad cell are reported" {
    {
        echo 'Name,Wait Time(us),Duration(us)'
        printf 'k,1.5,2.5\n%.0s' {1..5}
        printf '%s\n' k,1.5 k,1.2.3,4..5 k,1.5,2.5 k,.,2.5
    } >k.csv
    try 1 'prof-export kernels k.csv -c wait_us,duration_us 2>&1 >out.csv | cut -d: -f3-4'
    prints '7: expected 3 cells, found 2' '8: Duration(us)' '10: Wait Time(us)'
    [ "$(grep -cx 1.500,2.500 out.csv)" = 6 ]
}

@test "a comma is quoted wherever it stands in a text of any length" {
    awk 'BEGIN {
        print "name,duration_us"
        letters = "abcdefghijklmnopqrstuvwxyz"
        for (size = 1; size < 27; size++)
            for (i = 0; i < size; i++)
                printf "\"%s,%s\",1.000\n", substr(letters, 1, i), substr(letters, i + 2, size - i - 1)
    }' >k.csv
    agree 'cat k.csv' 'prof-export kernels k.csv -c name,duration_us'
}

@test "a value that was derived for one row is not left over for a later one" {
    { echo 'OP Type,Count,Total Time(us)' && printf 'a,2,10\n%.0s' {1..40} && echo b,3,N/A; } >totals.csv
    { echo 'Op Name,Count,Avg Time(us)' && printf 'a,2,5\n%.0s' {1..40} && echo b,3,N/A; } >means.csv
    try 0 'prof-export kernel-stats totals.csv -c type,total_us | tail -n 2'
    prints a,10.000 b,
    try 0 'prof-export kernel-stats means.csv -c name,mean_us | tail -n 2'
    prints a,5.000 b,
}

@test "a processor that lacks some instructions of the vector scanner gives the same records" {
    need_plain_build
    [ "$(uname -m)" = x86_64 ] && command -v qemu-x86_64 || skip "needs qemu-x86_64"
    mixture '' >k.csv
    for cpu in qemu64 Haswell,-avx2 Haswell,-bmi2 Haswell,-popcnt; do
        agree 'prof-export kernels k.csv' \
            "qemu-x86_64 -cpu $cpu $(command -v prof-export) kernels k.csv 2>qemu.log"
    done
}
