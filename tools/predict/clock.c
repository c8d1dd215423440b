/* clock.c - matching the cores and the frequency that the counters show with the chips' peaks. */
#include "clock.h"

#include "scale.h"

#include <math.h>

enum {
    /* Shorter times are too coarse to divide by. */
    SHORTEST_CLOCKED_NS = 2 * US,
    CLOCK_GRAIN = 50,
    /* A cube core multiplies two 16 by 16 matrices of fp16 in each cycle. */
    CUBE_FLOP_PER_CYCLE = 2 * 16 * 16 * 16,
    SLOWEST_MHZ = 950,
    FASTEST_MHZ = 2200,
    /* The libraries split large kernels over every core, and no 910B has fewer than this. */
    FEWEST_CORES = 20
};

struct clock clock_of(const struct value *kernel)
{
    const int64_t ns = kernel[KERNEL_AIC].integer, cycles = kernel[KERNEL_AIC_CYCLES].integer;
    if (ns < SHORTEST_CLOCKED_NS || cycles <= 0)
        return (struct clock){ 0 };
    const int64_t grains = llround((double)cycles * ((double)US / CLOCK_GRAIN) / (double)ns);
    return (struct clock){ grains * CLOCK_GRAIN, kernel[KERNEL_BLOCK_DIM].integer };
}

void clock_note(struct clock *busiest, struct clock seen)
{
    if (seen.cycles_per_us > busiest->cycles_per_us ||
        (seen.cycles_per_us == busiest->cycles_per_us && seen.blocks < busiest->blocks))
        *busiest = seen;
}

static double clock_tflops(struct clock clock)
{
    return (double)clock.cycles_per_us * CUBE_FLOP_PER_CYCLE / 1e6;
}

/* The cores' frequency, or 0 unless each of the kernel's blocks had a core of its own. */
static double clock_mhz(struct clock clock)
{
    const double mhz = clock.blocks > 0 ? (double)clock.cycles_per_us / (double)clock.blocks : 0;
    return mhz >= SLOWEST_MHZ && mhz <= FASTEST_MHZ ? 10 * round(mhz / 10) : 0;
}

static void append_clock(struct buffer *message, struct clock clock)
{
    if (clock_mhz(clock) > 0)
        buffer_printf(message, "%lld cores at %.0f MHz", (long long)clock.blocks, clock_mhz(clock));
    else
        buffer_printf(message, "cores times MHz of %lld", (long long)clock.cycles_per_us);
    buffer_printf(message, " (%.0f TFLOPS)", clock_tflops(clock));
}

/* Published peaks are rounded, and a table may have one row for variants 50 MHz apart. */
static bool nearly(double a, double b)
{
    return fabs(a / b - 1) < 0.03;
}

/* In steps of half a percent, so that peaks which differ only by rounding are equals. */
static double distance(double a, double b)
{
    return round(200 * fabs(a / b - 1));
}

/* How far the chip's peak is from what the counters allow; INFINITY if too far. A small kernel uses
 * only some of the cores, and the peak must then be a whole multiple of one core's. */
static double misfit(const struct chip *chip, struct clock clock)
{
    if (!can_be_source(chip) || text_is_nocase(value_text(chip->cells[CHIP_ARCHITECTURE]), "GPU"))
        return INFINITY;
    const double peak = chip_per_die(chip, CHIP_CUBE_FP16);
    if (nearly(clock_tflops(clock), peak))
        return distance(clock_tflops(clock), peak);
    if (!(clock_mhz(clock) > 0) || clock.blocks >= FEWEST_CORES)
        return INFINITY;
    const double cores = peak * 1e6 / CUBE_FLOP_PER_CYCLE / clock_mhz(clock);
    const bool whole = cores > (double)clock.blocks && fabs(cores - round(cores)) < 0.15;
    return whole ? distance(round(cores), cores) : INFINITY;
}

/* The first of the chips that fit best, or NULL if none fits. */
static const struct chip *best_fit(struct clock clock, const struct chips *chips)
{
    const struct chip *best = NULL;
    for (size_t i = 0; i < chips->count; i++)
        if (misfit(&chips->items[i], clock) < (best ? misfit(best, clock) : INFINITY))
            best = &chips->items[i];
    return best;
}

/* Lists the chips that fit as well as `best` does, though their dies are faster or slower. */
static void append_rivals(struct buffer *message, const struct chip *best, struct clock clock,
                          const struct chips *chips)
{
    for (const struct chip *chip = chips->items; chip < chips->items + chips->count; chip++)
        if (misfit(chip, clock) == misfit(best, clock) &&
            !(nearly(chip_per_die(chip, CHIP_CUBE_FP16), chip_per_die(best, CHIP_CUBE_FP16)) &&
              nearly(chip_per_die(chip, CHIP_BANDWIDTH), chip_per_die(best, CHIP_BANDWIDTH))))
            buffer_printf(message, "%s'%s'", message->length ? " or " : "", chip->id);
}

bool clock_check(struct clock clock, const struct chip *source, const struct chips *chips)
{
    if (!clock.cycles_per_us || misfit(source, clock) < INFINITY)
        return true;

    const struct chip *best = best_fit(clock, chips);
    struct buffer shown = { 0 }, advice = { 0 };
    append_clock(&shown, clock);
    if (best) {
        buffer_printf(&advice, "try --source '%s'", best->id);
        append_rivals(&advice, best, clock, chips);
    }
    diag_warn("the profile was probably not taken on %s (%.0f TFLOPS in fp16%s): "
              "its counters show %s; %s",
              source->id, chip_per_die(source, CHIP_CUBE_FP16),
              chip_multiple(source, CHIP_DIES) > 1 ? " for each die" : "", buffer_string(&shown),
              best ? buffer_string(&advice) : "describe the chip in a table for --devices");
    buffer_free(&shown);
    buffer_free(&advice);
    return false;
}

/* The user asked for the choice, so it is a warning only if other chips fit as well. */
static void announce(const struct chip *best, const char *shown, struct clock clock,
                     const struct chips *chips)
{
    struct buffer rivals = { 0 };
    append_rivals(&rivals, best, clock, chips);
    if (rivals.length)
        diag_warn("the source is taken to be %s, but counters that show %s also fit %s; "
                  "choose with --source",
                  best->id, shown, buffer_string(&rivals));
    else
        diag_note("the source is taken to be %s: the counters show %s", best->id, shown);
    buffer_free(&rivals);
}

const struct chip *clock_identify(struct clock clock, const struct chips *chips)
{
    const struct chip *best = best_fit(clock, chips);
    struct buffer shown = { 0 };
    append_clock(&shown, clock);
    if (best)
        announce(best, buffer_string(&shown), clock, chips);
    else if (clock.cycles_per_us)
        diag_error("--source auto: no chip of the table fits counters that show %s; "
                   "describe the chip in a table for --devices",
                   buffer_string(&shown));
    else
        diag_error("--source auto: no kernel of 2 us or more has the cube's time and cycles, "
                   "aic_us and aic_cycles; name the chip");
    buffer_free(&shown);
    return best;
}
