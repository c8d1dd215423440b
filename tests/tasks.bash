# Small databases of device tasks. Each function but the first prints SQL; times are microseconds.

# tasks_database FILE SQL
tasks_database() {
    sqlite3 -bail "$1" <<EOF
PRAGMA synchronous = OFF;
BEGIN;
CREATE TABLE STRING_IDS (id INTEGER PRIMARY KEY, value TEXT UNIQUE);
CREATE TABLE ENUM_HCCL_LINK_TYPE (id, name);
INSERT INTO ENUM_HCCL_LINK_TYPE VALUES (0, 'ON_CHIP'), (1, 'HCCS'), (3, 'ROCE'), (7, 'UB');
CREATE TABLE ENUM_HCCL_RDMA_TYPE (id, name);
INSERT INTO ENUM_HCCL_RDMA_TYPE VALUES (0, 'RDMA_SEND_NOTIFY'), (1, 'RDMA_SEND_PAYLOAD');
CREATE TABLE TASK (globalTaskId, startNs, endNs, deviceId DEFAULT 0, connectionId, modelId);
CREATE TABLE COMPUTE_TASK_INFO (globalTaskId, name, opType, taskType, blockNum);
CREATE TABLE COMMUNICATION_SCHEDULE_TASK_INFO (globalTaskId, name, opType, taskType);
CREATE TABLE TASK_PMU_INFO (globalTaskId, name, value);
CREATE TABLE COMMUNICATION_OP (opId, opName, startNs, endNs, groupName, deviceId DEFAULT 0);
CREATE TABLE COMMUNICATION_TASK_INFO (globalTaskId, opId, taskType, linkType, rdmaType, size,
    planeId, isMaster, dstRank, srcRank DEFAULT 0);
$2
COMMIT;
EOF
}

intern() {
    printf "INSERT OR IGNORE INTO STRING_IDS (value) VALUES ('%s');\n" "$@"
}

id_of() {
    echo "(SELECT id FROM STRING_IDS WHERE value = '$1')"
}

# ran ID START END
ran() {
    echo "INSERT INTO TASK (globalTaskId, startNs, endNs) VALUES ($1, $2 * 1000, $3 * 1000);"
}

# kernel ID NAME CORE START END
kernel() {
    intern "$2" "$3"
    echo "INSERT INTO COMPUTE_TASK_INFO VALUES ($1, $(id_of "$2"), $(id_of "$2"), $(id_of "$3"), 8);"
    ran "$1" "$4" "$5"
}

# scheduled ID NAME START END
scheduled() {
    kernel "$1" "$2" AI_CPU "$3" "$4" | sed 's/COMPUTE_TASK/COMMUNICATION_SCHEDULE_TASK/; s/, 8);/);/'
}

# counted ID COUNTER VALUE...
counted() {
    local value
    intern "$2"
    for value in "${@:3}"; do
        echo "INSERT INTO TASK_PMU_INFO VALUES ($1, $(id_of "$2"), $value * 1000);"
    done
}

# collective ID NAME START END
collective() {
    intern "$2" group
    echo "INSERT INTO COMMUNICATION_OP (opId, opName, startNs, endNs, groupName)
        VALUES ($1, $(id_of "$2"), $3 * 1000, $4 * 1000, $(id_of group));"
}

# subtask ID COLLECTIVE SORT START END [BYTES [PLANE [PEER]]]: plane 0 is the master.
subtask() {
    local type link=NULL rdma=NULL plane=${7:-0}
    case $3 in
    wait) type=Notify_Wait ;;
    copy) type=Memcpy link=1 ;;
    ub) type=Ub_Write_Or_Read link=7 ;;
    notify) type=RDMASend link=3 rdma=0 ;;
    payload) type=RDMASend link=3 rdma=1 ;;
    esac
    intern "$type"
    echo "INSERT INTO COMMUNICATION_TASK_INFO VALUES ($1, $2, $(id_of "$type"), $link, $rdma,
        ${6:-0}, $plane, $plane = 0, ${8:-1}, 0);"
    ran "$1" "$4" "$5"
}
