# memory.sh - the part of prof-report that has the pipelines of the section on memory.
# shellcheck shell=sh disable=SC2154 # the options and $work are prof-report's

make_memory() {
    if has run memory; then
        ask peaks prof-memory peak "$run"
        # In a tie PTA+GE comes before PTA, since the holders are those of the sum.
        tile peaks memory --sort -allocated_bytes,-reserved_bytes,-component -n 1 --jq \
            '.owner = if .component == "APP" then "the whole process (APP)" else .component end'
        table peaks 12 --sort -allocated_bytes,-reserved_bytes
    fi
    embed_within "$max_points" thin global stream component static-curve
    embed_within "$max_rows" keep_largest tensors components static
    embed_within "$max_rows" keep_largest holders
    # For a reader without JavaScript. The explorer puts the chosen card's holders in its place.
    if has run memory && has run tensors; then
        pipe run-holders holders prof-table --csv -c rank,capture,device,name,count,bytes,share_pct
        table holders 12 --sort -bytes --bar bytes
    fi
}
