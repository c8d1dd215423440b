#!/usr/bin/env bash
# with-slurm.sh COMMAND... - runs the command beside a private one-node Slurm on 127.0.0.1.
# Configuration, key, socket and logs live in a temporary folder. Needs no root.
set -euo pipefail

PATH=$PATH:/usr/sbin:/sbin
PATIENCE=300 # seconds; generous, because a loaded machine is slow and not broken
daemons=()

die() {
    echo "with-slurm.sh: $*" >&2
    exit 1
}

# start NAME ARGUMENT...: the daemon dies with this script, even if that is killed outright.
start() {
    setpriv --pdeathsig KILL "$@" </dev/null >"$dir/$1.log" 2>&1 &
    daemons=("$!" "${daemons[@]}")
}

stop() {
    local status=$? pid
    trap '' INT TERM HUP
    for pid in "${daemons[@]}"; do
        kill "$pid" 2>/dev/null || continue
        timeout 20 tail --pid="$pid" --sleep-interval=0.1 -f /dev/null || kill -KILL "$pid" || true
        wait "$pid" || true
    done
    [ "$status" -eq 0 ] || tail -n 15 "$dir"/*.log >&2 || true
    rm -rf "$dir"
}

# await WHAT COMMAND...: until the command succeeds, for as long as the daemons live.
await() {
    local deadline=$((SECONDS + PATIENCE)) pid
    until "${@:2}" >/dev/null 2>&1; do
        for pid in "${daemons[@]}"; do
            kill -0 "$pid" 2>/dev/null || die "a daemon ended while waiting for $1"
        done
        [ "$SECONDS" -lt "$deadline" ] || die "waited $PATIENCE s for $1"
        sleep 0.2
    done
}

# The first of two unused ports, below the range that the kernel hands out by itself.
free_ports() {
    local port
    while port=$((20000 + RANDOM % 12000)); do
        grep -qsE "$(printf ':(%04X|%04X) ' "$port" $((port + 1)))" /proc/net/tcp{,6} || break
    done
    echo "$port"
}

configure() {
    local port
    port=$(free_ports)
    cat <<EOF
ClusterName=prof
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort=$port
SlurmdPort=$((port + 1))
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
AuthType=auth/munge
AuthInfo=socket=$dir/munge.socket
StateSaveLocation=$dir/state
SlurmdSpoolDir=$dir/spool
SlurmctldPidFile=$dir/slurmctld.pid
SlurmdPidFile=$dir/slurmd.pid
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
JobAcctGatherType=jobacct_gather/none
MpiDefault=none
PropagateResourceLimits=NONE
MessageTimeout=100
SlurmdTimeout=0
ReturnToService=2
SlurmdParameters=config_overrides
NodeName=node NodeHostname=localhost NodeAddr=127.0.0.1 CPUs=1
PartitionName=all Nodes=node Default=YES State=UP
EOF
    # Slurm can confine its ports only to the address of the host's name.
    if [[ $(getent ahostsv4 "$(uname -n)") == "127.0.0.1 "* ]]; then
        echo CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
    elif ! getent ahostsv4 127.0.0.1 >/dev/null; then
        # With no network at all, the resolver refuses to look up IPv4 alone.
        echo CommunicationParameters=EnableIPv6
    fi
}

node_is_idle() {
    [ "$(sinfo --noheader --format=%t)" = idle ]
}

[ $# -gt 0 ] || die "usage: with-slurm.sh COMMAND..."
for program in munged slurmctld slurmd srun setpriv; do
    command -v "$program" >/dev/null || die "$program is missing; run: tests/setup.sh cluster"
done

# Not under TMPDIR: the path of a socket must be short.
dir=$(mktemp -d /tmp/prof-slurm.XXXXXX)
trap stop EXIT
trap 'exit 130' INT TERM HUP

# Inside a job of a real cluster, these would point there.
unset "${!SLURM_@}" "${!SRUN_@}" "${!SINFO_@}"
export SLURM_CONF=$dir/slurm.conf
mkdir "$dir/state" "$dir/spool"
configure >"$SLURM_CONF"
(umask 077 && head -c 128 /dev/urandom >"$dir/munge.key")

start munged --foreground --force --key-file="$dir/munge.key" --socket="$dir/munge.socket" \
    --pid-file="$dir/munged.pid" --seed-file="$dir/munged.seed"
await munged munge --no-input --socket="$dir/munge.socket"
start slurmctld -D
await slurmctld sinfo
start slurmd -D -N node
await "the node" node_is_idle

"$@"
