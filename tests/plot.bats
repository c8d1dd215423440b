#!/usr/bin/env bats
# shellcheck disable=SC1003,SC2016,SC2154

load helper
load pictures

# steps RANKS: two steps of each. Rank 137 computes for 60 ms longer.
steps() {
    awk -v ranks="$1" 'BEGIN {
        print "rank,capture,device,step,step_us,computing_us,comm_exposed_us,free_us"
        for (r = 0; r < ranks; r++) for (s = 0; s < 2; s++) {
            c = 190000 + 20000 * s + 60000 * (r == 137)
            print r ",c" r "," r % 8 "," s ",400000," c "," 300000 - c ",100000"
        }
    }' >steps.csv
}

# links RANKS: a ring, and each card's copies to itself. The link from rank 1 is slow.
links() {
    awk -v ranks="$1" 'BEGIN {
        print "src,dst,transport,bytes,transit_us,gb_per_s,relative,slow"
        for (r = 0; r < ranks; r++) {
            print r "," r ",LOCAL,1,1,600,1,no"
            print r "," (r + 1) % ranks ",HCCS,1,1," (r == 1 ? "4.25,0.2,yes" : "20,1,no")
        }
    }' >links.csv
}

# curves RANKS POINTS: level at 1 GiB, but for one point of the last rank at 3 GiB.
curves() {
    awk -v ranks="$1" -v points="$2" 'BEGIN {
        print "rank,capture,device,series,time_us,bytes"
        for (r = 0; r < ranks; r++) for (t = 0; t < points; t++)
            print r ",c,0,allocated," t * 1000 "," (r == ranks - 1 && t == 7 ? "3221225472" : "1073741824")
    }' >curves.csv
}

@test "bars: each rank's mean step, stacked" {
    steps 2
    try 0 'prof-plot bars --width 58 steps.csv'
    prints 'Where a step goes, by rank (mean)' \
        'rank 0 │████████████████████▒▒▒▒▒▒▒▒▒▒░░░░░░░░░░ 400.00 ms' \
        'rank 1 │████████████████████▒▒▒▒▒▒▒▒▒▒░░░░░░░░░░ 400.00 ms' \
        '       └┬─────────┬─────────┬─────────┬────────┬' \
        '        0      100 ms    200 ms    300 ms   400 ms' \
        '█ computing    ▒ comm_exposed    ░ free'
    says_nothing
}

@test "bars: lengths in SVG are in proportion" {
    put a.csv name,total_us a,1000 b,250
    try 0 'prof-plot bars a.csv -o a.svg'
    near "$(xpath a.svg '//text()[.="a, total: 1.00 ms"]/../../@width div
        //text()[.="b, total: 250.00 us"]/../../@width')" 4 0.001
}

@test "bars: one straggler among 512 ranks shows, and is named" {
    steps 512
    try 0 'prof-plot bars steps.csv'
    fits 24 80
    shows '▒▒█▒▒' 'rank 137: computing +60.00 ms, comm_exposed -60.00 ms'
    try 0 'prof-plot bars --svg --width 320 steps.csv'
    shows 'rank 137, computing: 260.00 ms'
}

@test "bars: a label has only the columns that it needs" {
    put a.csv rank,capture,device,total_us 0,first,4,1 0,second,4,2 1,third,5,3
    try 0 'prof-plot bars a.csv'
    shows 'total by rank, capture' 'rank 0 second │'
    lacks device
    put a.csv type,core,total_us Mul,cube,1 Mul,vector,2 Add,vector,3
    try 0 'prof-plot bars a.csv'
    shows 'Mul vector │' ' Add │'
}

@test "bars: amounts are added, means are not, and --fold decides" {
    put a.csv name,total_us,mean_us a,1,1 a,3,3
    try 0 'prof-plot bars a.csv'
    shows '(sum)' ' 4.00 us'
    try 0 'prof-plot bars -y mean_us a.csv'
    shows '(mean)' ' 2.00 us'
    try 0 'prof-plot bars --fold max a.csv'
    shows '(max)' ' 3.00 us'
}

@test "bars: negative figures go left, and unknown is not zero" {
    put a.csv name,delta_total_us a,-10 b,10 c,
    try 0 'LANG=C prof-plot bars --width 33 a.csv'
    same "${lines[1]}" 'a |##########           -10.00 us'
    same "${lines[2]}" 'b |          ##########  10.00 us'
    same "${lines[3]}" 'c |                       unknown'
}

@test "bars: a figure is found although the first record lacks it" {
    try 0 'printf "%s\n" name,score a, b,2 | prof-plot bars'
    shows 'score by name' unknown
}

@test "bars: the order and case of the columns do not matter" {
    put a.csv type,count,total_us,share_pct Add,2,1500,100
    put b.csv 'SHARE_PCT,Total Us,count,type' 100,1500,2,Add
    agree 'prof-plot bars a.csv' 'prof-plot bars b.csv'
}

@test "bars: what is left out is counted" {
    awk 'BEGIN { print "rank,name,total_us"; for (i = 1; i <= 50; i++) print "0,k" i "," i }' >a.csv
    try 0 'prof-plot bars -n 2 a.csv'
    shows 'k49 │' 'k50 │' 'The largest 2 of 50'
    lacks k48
    try 0 'prof-plot bars -x rank --series name a.csv'
    shows k43 '42 others' ' 1.27 ms'
}

@test "line: figures are joined, in whatever order they come" {
    put a.csv x,y 20,0 0,0 10,3
    try 0 'LANG=C prof-plot line --width 30 --height 4 --title "" a.csv'
    prints '4 +' '  |           *****' '2 +      ******   ******' '  |  *****             *****' \
        '0 +***                     ***' '  ++------------+------------+' \
        '   0           10           20' '                x' '* y, peak 3'
}

@test "line: one point among 200,000 stays, in a small picture" {
    curves 1 200000
    try 0 'prof-plot line curves.csv'
    shows 'peak 3.00 GiB' '150 s'
    [[ ${lines[1]} == '3.0 GiB ┤'?* ]]
    try 0 'prof-plot line curves.csv -o a.svg'
    [ "$(wc -c <a.svg)" -lt 40000 ]
}

@test "line: memory does not grow with a curve" {
    need_plain_build
    curves 1 600000
    peak_under 12000 prof-plot line -j 1 curves.csv
    output=$(<peak.out)
    shows 'peak 3.00 GiB' '500 s'
}

@test "line: 512 ranks are a band, and the highest is named" {
    curves 512 10
    try 0 'prof-plot line curves.csv'
    fits 28 80
    shows 'rank 511, peak 3.00 GiB (highest of 512)' ░
    try 0 'prof-plot line curves.csv -o a.svg'
    same "$(xpath a.svg 'count(//*[@class="curve" or @class="band"])')" 2
}

@test "line: dates count from the first record, to the nanosecond" {
    put a.csv start_us,duration_us 1764246877073569.640,1 1764246877073569.700,2
    try 0 'prof-plot line a.csv'
    shows 'from the first record' '60 ns'
}

@test "line: records with no x are counted" {
    put a.csv time_us,v 1,1 ,2
    try 0 'prof-plot line a.csv'
    says '1 of the records are not drawn'
    try 1 'prof-plot line --strict a.csv -o a.svg'
    [ ! -e a.svg ]
}

@test "heat: source by destination, with local copies off the scale" {
    links 3
    try 0 'prof-plot heat links.csv'
    prints 'GB/s by src and dst' '               dst' 'src         0       1       2' \
        '  0 │  600 \\   20 ██' '  1 │          600 \\ 4.25 !!' '  2 │   20 ██          600 \\' \
        '0 ░░░▒▒▒▓▓▓███ 20' 'Off the scale, with \: local copies, and links too little used to judge.' \
        'Slow, marked with !: 1 to 2 (4.25).'
}

@test "heat: a link that carried too little does not pass for a slow one" {
    put a.csv src,dst,transport,gb_per_s,slow 0,1,HCCS,20,no 0,1,RDMA,0.5, 1,0,HCCS,0.25,
    try 0 'prof-plot heat a.csv'
    shows '20 ██' '0.25 \\'
    lacks 0.5
}

@test "heat: one slow link among 512 ranks shows, and is named" {
    links 512
    try 0 'prof-plot heat links.csv'
    fits 40 80
    shows '│!!' '1 to 2 (4.25)' 'the lowest of 16 by 16'
    try 0 'prof-plot heat --svg links.csv'
    shows 'src 1, dst 2: 4.25' '<circle'
}

@test "heat: one straggler among 512 ranks is the darkest tile, and is named" {
    steps 512
    try 0 'prof-plot heat steps.csv'
    shows '270.00 ms ██' '210.00 ms ▒▒' 'The highest of all: rank 137, step 1 (270.00 ms)'
}

@test "heat: any two labels and a figure" {
    put a.csv op,size,n add,small,1 add,large,8 mul,small,4
    try 0 'LANG=C prof-plot heat a.csv'
    shows 'n by op and size' 'add |  1 ..  8 ##' 'mul |  4 ::'
}

@test "with no view, the columns choose the chart" {
    steps 2
    links 3
    curves 2 10
    agree 'prof-plot steps.csv' 'prof-plot bars steps.csv'
    agree 'prof-plot links.csv' 'prof-plot heat links.csv'
    agree 'prof-plot curves.csv' 'prof-table --ndjson curves.csv | prof-plot line'
}

@test "every chart fits its width, in ASCII outside UTF-8, with no colour in a pipe" {
    steps 100
    links 100
    curves 12 10
    for case in 'steps:Where a step goes' 'links:GB/s by src and dst' 'curves:Memory over time'; do
        for width in 30 61 200; do
            try 0 "COLUMNS=$width LANG=C prof-plot ${case%:*}.csv"
            shows "${case#*:}" '|'
            fits 50 "$width"
            same "$(LC_ALL=C tr -d ' -~\n' <<<"$output")" ''
        done
    done
}

@test "an odd name stays text, in the terminal and in SVG" {
    put a.csv name,x,v "$ODD_CELL,1,1" "$ODD_CELL,2,2" $'\xef\xbf\xbf,1,3'
    for view in 'bars -x name -y v' 'line -x x -y v --series name' 'heat -x x -y name -z v'; do
        try 0 "prof-plot $view --width 120 a.csv"
        shows "$ODD_SHOWN"
        lacks $'\e'
        try 0 "prof-plot $view --title '<b>' a.csv -o a.svg"
        [[ $(xpath a.svg 'string(/)') == *'<b>'*"$ODD_SHOWN"* ]]
        same "$(xpath a.svg 'count(//@id | //*[local-name()="b"])')" 0
    done
}

@test "--label renames columns in titles, legends and axes" {
    steps 2
    try 0 "prof-plot bars steps.csv --label 'free_us=doing nothing,rank=worker'"
    shows 'by worker' 'worker 1' 'doing nothing' comm_exposed
    lacks rank free
    links 3
    try 0 "prof-plot heat links.csv --svg --label 'src=<from>,dst=to,gb_per_s=a=b'"
    shows '>a=b by &lt;from&gt; and to<' '>to<' '&lt;from&gt; 0, to 1'
    put a.csv x,y 0,1 1,3
    try 0 'prof-plot line a.csv -x x -y y --label y=height,x=age'
    shows 'height by age' 'height, peak 3'
}

@test "--label needs a column and a text" {
    put a.csv x,y 0,1
    try 2 'prof-plot a.csv --label z=depth'
    [[ $stderr == *'--label: no column named z; the records have x,y' ]]
    for label in y y= 'y=a,'; do
        try 2 "prof-plot a.csv --label $label"
        [[ $stderr == *'expected COLUMN=TEXT'* ]]
    done
}

@test "figures that are equal, tiny or huge give a sound picture" {
    for figures in '0 0' '5 5' '-3 -1' '1e-300 2e-300' '1e99 -1e99' '0.00001 0.00003'; do
        put a.csv a,b,v "1,1,${figures% *}" "1,2,${figures#* }"
        for view in 'line -x a -y v' 'bars -x b -y v' 'heat -x a -y b -z v'; do
            try 0 "prof-plot $view --width 30 a.csv"
            fits 40 30
            try 0 "prof-plot $view --svg a.csv | xmllint -"
            lacks nan inf
        done
    done
}

@test "nothing to draw is said in the picture" {
    try 0 'echo name,total_us | prof-plot bars'
    prints 'Nothing to draw: no records.'
    try 0 'printf "name,total_us\na,\n" | prof-plot bars --svg | xmllint -'
    shows 'every figure is unknown'
}

@test "columns that do not suit are misuse" {
    put a.csv name,total_us,bytes a,1,2
    try 2 'prof-plot bars -y nothing a.csv'
    says 'no column named nothing' name,total_us,bytes
    try 2 'prof-plot bars -y total_us,bytes a.csv'
    says 'different units'
    try 2 'printf "name\na\n" | prof-plot bars'
    says '-y: no column suits'
    try 2 'prof-plot bars --width 5 a.csv'
    try 2 'prof-plot bars --fold median a.csv'
}

@test "text for a figure, an input that lacks one, and a profiler's file fail" {
    put a.csv name,total_us a,1 b,soon
    put b.csv name,count c,1
    put c.csv 'Name,Start Time(us),Duration(us)' Add,1,2
    try 1 'prof-plot bars a.csv b.csv'
    says 'a.csv:3: total_us: expected a number' 'b.csv: no column "total_us"'
    try 1 'prof-plot bars c.csv'
    says 'prof-export kernels'
    try 0 'prof-plot bars -x name -y duration_us c.csv'
    shows 'Add │'
}

@test "threads: a picture is the same for any number of jobs" {
    curves 3 3000
    agree 'prof-plot --svg -j 1 curves.csv' 'PROF_CHUNK_BYTES=4000 prof-plot --svg -j 4 curves.csv'
}

@test "the README's picture is that of the demo" {
    agree 'cat "$ROOT/share/demo.svg"' 'prof-steps "$DEMO" | prof-plot bars --svg'
}

@test "a terminal gets colour, unless it is dumb or NO_COLOR is set" {
    command -v script >/dev/null || skip "script is not installed"
    put k.csv type,total_us Add,5
    try 0 'NO_COLOR= TERM=xterm script -qec "prof-plot k.csv" /dev/null </dev/null'
    [[ $output == *Add*$'\e[38;5;'* ]] || fail "$output"
    for setting in 'NO_COLOR=1 TERM=xterm' 'NO_COLOR= TERM=dumb'; do
        try 0 "$setting script -qec 'prof-plot k.csv' /dev/null </dev/null"
        [[ $output == *Add* && $output != *$'\e'* ]] || fail "$output"
    done
}

@test "time in no marked step is left out of a rank's mean step, unless the rank has no other" {
    put s.csv rank,step,computing_us,comm_exposed_us,free_us 0,,90,0,0 0,1,10,0,0 0,2,20,0,0 \
        1,1,30,0,0 1,,90,0,0 2,,7,0,0
    try 0 'prof-plot s.csv | sed -n "1p; s/^\(rank .\).* \([0-9.]* us\)$/\1 \2/p"'
    prints 'Where a step goes, by rank (mean), in marked steps' 'rank 0 15.00 us' 'rank 1 30.00 us' \
        'rank 2 7.00 us'
}
