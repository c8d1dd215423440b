/* stats.c - mergeable statistics. The sums are integers, so their order does not matter. */
#include "stats.h"

#include <math.h>

static void add_squares(struct stats *stats, uint128 squares)
{
    stats->lacks_spread |= __builtin_add_overflow(stats->squares, squares, &stats->squares);
}

void stats_add(struct stats *stats, int64_t ns)
{
    stats->min = stats->seen ? MIN(stats->min, ns) : ns;
    stats->max = stats->seen ? MAX(stats->max, ns) : ns;
    stats->seen = true;
    stats->count++;
    stats->total += ns;
    add_squares(stats, (uint128)((int128)ns * ns));
}

void stats_merge(struct stats *into, const struct stats *from)
{
    if (!from->seen)
        return;
    into->min = into->seen ? MIN(into->min, from->min) : from->min;
    into->max = into->seen ? MAX(into->max, from->max) : from->max;
    into->seen = true;
    into->count = checked_add(into->count, from->count);
    into->total += from->total;
    add_squares(into, from->squares);
    into->lacks_count |= from->lacks_count;
    into->lacks_min |= from->lacks_min;
    into->lacks_max |= from->lacks_max;
    into->lacks_spread |= from->lacks_spread;
}

/* What the squares would add up to if every duration were the mean, rounded down. */
static bool squares_of_mean(int64_t total, int64_t count, uint128 *squares)
{
    if (count <= 0)
        return false;
    *squares = (uint128)((int128)total * total) / (uint64_t)count;
    return true;
}

void stats_add_summary(struct stats *stats, struct value count, struct value total,
                       struct value min, struct value max, struct value variance)
{
    if (known(count) && count.integer == 1) {
        stats_add(stats, total.integer);
        return;
    }
    struct stats row = { .total = total.integer,
                         .count = count.integer,
                         .min = min.integer,
                         .max = max.integer,
                         .seen = true,
                         .lacks_count = !known(count),
                         .lacks_min = !known(min),
                         .lacks_max = !known(max) };
    const double deviations = variance.real * US * US * (double)row.count;
    row.lacks_spread = !known(variance) || deviations < 0 || deviations > 1e38 ||
                       !squares_of_mean(total.integer, row.count, &row.squares);
    if (!row.lacks_spread)
        add_squares(&row, (uint128)(deviations + 0.5));
    stats_merge(stats, &row);
}

int stats_by_falling_total(const void *left, const void *right)
{
    const struct stats *a = left, *b = right;
    return COMPARE(b->total, a->total);
}

struct value stats_count(const struct stats *stats)
{
    return stats->lacks_count ? UNKNOWN : integer_value(stats->count);
}

struct value stats_total(const struct stats *stats)
{
    return stats->seen ? integer_value(checked_narrow(stats->total)) : UNKNOWN;
}

struct value stats_mean(const struct stats *stats)
{
    if (stats->lacks_count || stats->count <= 0)
        return UNKNOWN;
    return integer_value(divide_rounded(stats->total, stats->count));
}

struct value stats_min(const struct stats *stats)
{
    return stats->seen && !stats->lacks_min ? integer_value(stats->min) : UNKNOWN;
}

struct value stats_max(const struct stats *stats)
{
    return stats->seen && !stats->lacks_max ? integer_value(stats->max) : UNKNOWN;
}

struct value stats_variance(const struct stats *stats)
{
    uint128 baseline;
    if (stats->lacks_spread ||
        !squares_of_mean(checked_narrow(stats->total), stats->count, &baseline))
        return UNKNOWN;
    const uint128 deviations = stats->squares > baseline ? stats->squares - baseline : 0;
    return real_value((double)deviations / (double)stats->count / US / US);
}

struct value stats_deviation(const struct stats *stats)
{
    const struct value variance = stats_variance(stats);
    return known(variance) ? integer_value(llround(sqrt(variance.real) * US)) : UNKNOWN;
}
