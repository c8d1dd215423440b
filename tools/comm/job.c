/* job.c - the ranks that communicate, beside those that the profile's settings tell of. */
#include "job.h"

enum { KEY_COUNT = COL_DEVICE + 1 };

struct job {
    struct groups *stages; /* of each rank that has comm records */
    struct groups *pipelines;
    int64_t world_size;   /* 0 if it is not recorded */
    bool has_silent_rank; /* one that has a capture, and no comm records */
};

struct job *job_new(struct schema *comm)
{
    SCHEMA_WANT(comm, COMM_KIND, COMM_GROUP, COMM_GROUP_ID, COMM_GROUP_SIZE, COMM_GROUP_RANK);
    struct job *job = allocate(1, sizeof *job);
    *job = (struct job){ groups_new(KEY_COUNT, sizeof(struct stage)), pipelines_new() };
    return job;
}

void job_free(struct job *job)
{
    if (!job)
        return;
    groups_free(job->stages);
    groups_free(job->pipelines);
    free(job);
}

void job_take(struct job *job, const struct value *comm)
{
    stage_take(rank_block(job->stages, comm), job->pipelines, comm);
}

static void take_setting(void *context, const struct record *record)
{
    struct job *job = context;
    const struct value *setting = record->values;
    const struct value rank[KEY_COUNT] = { [COL_RANK] = setting[COL_RANK] };
    int64_t size;

    job->has_silent_rank |= known(rank[COL_RANK]) && !groups_find(job->stages, rank, NULL);
    if (text_is(value_text(setting[SETTING_NAME]), "world_size") &&
        parse_integer(value_text(setting[SETTING_VALUE]), &size))
        job->world_size = MAX(job->world_size, size);
}

void job_settle(struct job *job, struct input *input)
{
    groups_sort(job->stages, NULL);
    for (size_t i = 0; i < groups_count(job->stages); i++)
        stage_settle(groups_block(job->stages, i));
    if (diag_failed())
        return;

    struct schema settings;
    schema_init(&settings, &kind_settings);
    SCHEMA_WANT(&settings, COL_RANK, SETTING_NAME, SETTING_VALUE);
    input_ask_if_any(input, &(struct consumer){ &settings, job, .take = take_setting }, 1);
    schema_free(&settings);
}

/* Without metadata no group has a name. Few jobs but pipelines send and receive. */
bool is_handover(const struct value *comm)
{
    const struct text group = value_text(comm[COMM_GROUP]);
    return text_is(value_text(comm[COMM_KIND]), "p2p") &&
           (!group.length || is_pipeline_group(group));
}

bool are_in_different_stages(const struct job *job, const struct member *a, const struct member *b)
{
    return stages_differ(rank_block(job->stages, member_identity(a)),
                         rank_block(job->stages, member_identity(b)));
}

enum attendance job_attendance(const struct job *job, const struct match_counts *counts)
{
    if ((counts->incomplete && counts->with_peers) || job->has_silent_rank ||
        job->world_size > (int64_t)groups_count(job->stages))
        return SOME_ABSENT;
    return job->world_size || counts->unsized < counts->operations ? NONE_ABSENT : MAYBE_ABSENT;
}
