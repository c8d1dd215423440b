/* request.c - shards, and kinds by their names. */
#include "request.h"

struct shard shard_parse(const char *text)
{
    if (!text)
        return (struct shard){ 0, 1 };
    struct text index, count = text_of(text);
    text_split(&count, '/', &index);
    if (strcmp(text, "slurm") == 0) {
        const char *task = getenv("SLURM_PROCID"), *tasks = getenv("SLURM_STEP_NUM_TASKS");
        tasks = tasks ? tasks : getenv("SLURM_NTASKS");
        if (!task || !tasks)
            diag_misuse("--shard slurm: SLURM_PROCID or SLURM_NTASKS is not set; run it with srun");
        index = text_of(task);
        count = text_of(tasks);
    }
    struct shard shard;
    if (!count.at || !parse_integer(index, &shard.index) || !parse_integer(count, &shard.count) ||
        shard.index < 0 || shard.index >= shard.count)
        diag_misuse("--shard: expected slurm, or I/N with I from 0 to N-1, found \"%.*s%s%.*s\"",
                    TEXT_ARGS(index), count.at ? "/" : "", TEXT_ARGS(count));
    return shard;
}

const struct product *product_named(struct text name)
{
    for (const struct product *product = products; product->kind; product++)
        if (text_is(name, product->kind->name))
            return product;
    return NULL;
}

void check_kinds(const char *list, const char *what)
{
    for (struct text rest = text_of(list), name; text_split(&rest, ',', &name);) {
        if (!product_named(name))
            diag_misuse("%s: no kind \"%.*s\"; see --help", what, TEXT_ARGS(name));
    }
}

const struct product *first_product(const struct request *request)
{
    return product_named((struct text){ request->kinds, strcspn(request->kinds, ",") });
}

bool request_reports(const struct request *request)
{
    return !request->may_lack && (!request->only || request->only == first_product(request)->kind);
}

void request_note_options(struct request *request, const struct options *options)
{
    const char *columns = options->columns;
    request->shows_dir = list_names(columns, "dir");
    request->places_calls = options->selection.steps || options->selection.time.given ||
                            list_names(columns, "step") || list_names(columns, "start_us") ||
                            list_names(columns, "thread");
}
