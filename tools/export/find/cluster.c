/* cluster.c - which ranks a cluster's folder has, and which directories are theirs. */
#include "cluster.h"

#include "../db/analysis.h"
#include "../db/database.h"
#include "../text/table.h"
#include "../traffic.h"

struct members {
    struct groups *ranks, *steps;
};

static void add_member(struct members *members, struct value rank, struct value step)
{
    if (known(rank))
        groups_get(members->ranks, &rank, NULL);
    if (known(step) && members->steps)
        groups_get(members->steps, &step, NULL);
}

static void take_step(void *members, const struct record *record)
{
    add_member(members, record->values[COL_RANK], record->values[STEP_STEP]);
}

static void look_in_database(struct members *members, const struct file *file)
{
    struct database *database = file ? database_open(file) : NULL;
    struct rows *rows =
        database ? rows_open(database, CLUSTER_STEPS, "index step", "WHERE type = 'rank'") : NULL;
    while (rows && rows_next(rows))
        add_member(members, row_integer(rows, 0), step_number(value_text(row_text(rows, 1))));
    rows_close(rows);
    database_close(database);
}

/* Damage is reported when the steps themselves are read. */
struct groups *cluster_ranks(const struct capture *capture, struct groups *steps)
{
    struct members members = { groups_new(1, 0), steps };
    struct schema schema;
    struct muted muted;
    schema_init(&schema, &kind_steps);
    SCHEMA_WANT(&schema, COL_RANK, STEP_STEP);
    diag_mute(&muted);
    table_scan(capture->files[ROLE_CLUSTER_STEPS], capture->identity,
               &(struct consumer){ &schema, &members, .take = take_step });
    look_in_database(&members, capture->files[ROLE_CLUSTER_DATABASE]);
    diag_unmute(&muted);
    schema_free(&schema);
    groups_sort(members.ranks, NULL);
    return members.ranks;
}

static bool is_beside_or_below(const char *path, const char *other)
{
    return strncmp(path, other, (size_t)(path_name(other) - other)) == 0;
}

/* msprof-analyze writes it into the directory that it was given, or under -o into another, which
 * people put below that. */
bool cluster_repeats(const struct capture *cluster, const struct capture *capture)
{
    return known(capture->identity.rank) && cluster->rank_dir && capture->rank_dir &&
           (is_beside_or_below(capture->rank_dir, cluster->rank_dir) ||
            is_beside_or_below(cluster->rank_dir, capture->rank_dir));
}
