/* transfer.c - each operation's slowest link. */
#include "transfer.h"

#include "kinds.h"

static const size_t operation_key[] = { COL_RANK,  COL_CAPTURE, COL_DEVICE,    COL_DIR,
                                        LINK_STEP, LINK_KIND,   LINK_GROUP_ID, LINK_NAME };

struct groups *transfer_new(struct schema *links)
{
    SCHEMA_WANT(links, COL_RANK, COL_CAPTURE, COL_DEVICE, LINK_STEP, LINK_KIND, LINK_GROUP_ID,
                LINK_NAME, LINK_TRANSPORT, LINK_TRANSIT);
    return groups_new(COUNT_OF(operation_key), sizeof(int64_t));
}

int64_t transfer_add(struct groups *operations, const struct value *link)
{
    int64_t *slowest = groups_get(operations, link, operation_key);
    if (!known(link[LINK_TRANSIT]) || link[LINK_TRANSIT].integer <= *slowest)
        return 0;
    const int64_t added = link[LINK_TRANSIT].integer - *slowest;
    *slowest += added;
    return added;
}

bool link_is_local(const struct value *link)
{
    return text_is_nocase(value_text(link[LINK_TRANSPORT]), "LOCAL");
}
