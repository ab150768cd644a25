# shellcheck shell=bash disable=SC2154
# A one-node Slurm with four pretend A100s, in the folder $cluster. It must run as root, in a
# network namespace of its own, where loopback is the only interface.

daemons=()

write_configuration() {
    touch "$cluster"/gpu{0,1,2,3}
    echo "Name=gpu Type=a100 File=$cluster/gpu[0-3]" >"$cluster/gres.conf"
    cat >"$cluster/slurm.conf" <<CONF
ClusterName=shakedown
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$cluster/munge.socket
StateSaveLocation=$cluster/state
SlurmdSpoolDir=$cluster/spool
SlurmctldPidFile=$cluster/slurmctld.pid
SlurmdPidFile=$cluster/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MailProg=/bin/true
SchedulerParameters=batch_sched_delay=0
SelectType=select/cons_tres
SlurmdParameters=config_overrides
GresTypes=gpu
NodeName=localhost NodeAddr=127.0.0.1 CPUs=$(nproc) RealMemory=1000 Gres=gpu:a100:4
PartitionName=gpu Nodes=ALL Default=YES
PartitionName=other Nodes=ALL
CONF
    export SLURM_CONF=$cluster/slurm.conf
}

# wait_until SECONDS COMMAND...
wait_until() {
    local deadline=$((SECONDS + $1))
    until "${@:2}"; do
        ((SECONDS < deadline)) || return 1
        sleep 0.2
    done
}

node_is_idle() {
    [[ $(sinfo --noheader --partition gpu --format %t 2>/dev/null) == idle ]]
}

start_daemon() {
    "$@" >"$cluster/${1##*/}.log" 2>&1 &
    daemons=($! "${daemons[@]}")
}

start_cluster() {
    hostname localhost
    ip link set lo up
    # The resolver gives no IPv4 address while 127.0.0.1 is the only one.
    ip address add 127.0.0.2/8 dev lo
    write_configuration
    /usr/sbin/mungekey --create --keyfile "$cluster/munge.key"
    start_daemon /usr/sbin/munged --foreground --force --key-file "$cluster/munge.key" \
        --socket "$cluster/munge.socket" --pid-file "$cluster/munge.pid" \
        --seed-file "$cluster/munge.seed"
    wait_until 20 test -S "$cluster/munge.socket" || stop 3 "$(cat "$cluster/munged.log")"
    start_daemon /usr/sbin/slurmctld -D
    start_daemon /usr/sbin/slurmd -D -N localhost
    wait_until 60 node_is_idle || stop 3 "Slurm didn't start: $(tail "$cluster"/*.log)"
}

stop_cluster() {
    local daemon
    if ((${#daemons[@]} == 3)); then
        scancel --partition gpu || true
        wait_until 30 node_is_idle || true
    fi
    for daemon in "${daemons[@]}"; do
        kill "$daemon" || true
        wait "$daemon" || true
    done
}
