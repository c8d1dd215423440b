/* memory.h - allocation that cannot fail, growing buffers and arenas.
 * A zeroed buffer or arena is empty and ready for use. */
#ifndef PROF_BASE_MEMORY_H
#define PROF_BASE_MEMORY_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))
#define PRINTF_LIKE(string, first) __attribute__((format(printf, string, first)))

/* For the few functions that run for every cell, and that the compiler finds too large. */
#define INLINE static inline __attribute__((always_inline))

/* For another path beside such a function, which would crowd its loop if it were inlined too. */
#define RARE static __attribute__((noinline))

#define LIKELY(condition) __builtin_expect(!!(condition), true)

#define NOT_FOUND SIZE_MAX

enum { MAX_RECORD_BYTES = 16 << 20, MAX_COLUMNS = 4096, MAX_JOBS = 64 };

__extension__ typedef __int128 int128;
__extension__ typedef unsigned __int128 uint128;

/* These end the program with a message when no memory is left. allocate() zeroes. */
void *allocate(size_t count, size_t size) __attribute__((returns_nonnull));
void *reallocate(void *old, size_t count, size_t size) __attribute__((returns_nonnull));
char *format(const char *pattern, ...) PRINTF_LIKE(1, 2) __attribute__((returns_nonnull));

/* The part of reserve() that moves the array. */
void *enlarge(void *array, size_t *capacity, size_t count, size_t size)
    __attribute__((returns_nonnull));

/* Returns `array` with room for `count` items; new items are not zeroed. */
static inline void *reserve(void *array, size_t *capacity, size_t count, size_t size)
{
    return array && count <= *capacity ? array : enlarge(array, capacity, count, size);
}

/* Adds `item` to any struct with the members items, count and capacity. */
#define APPEND(list, ...)                                                                        \
    do {                                                                                         \
        (list)->items =                                                                          \
            reserve((list)->items, &(list)->capacity, (list)->count + 1, sizeof *(list)->items); \
        (list)->items[(list)->count] = (__VA_ARGS__);                                            \
        (list)->count++;                                                                         \
    } while (0)

/* qsort, which must not be given a null array even when it is empty. */
void sort_array(void *array, size_t count, size_t size, int (*compare)(const void *, const void *));

int compare_int64(const void *left, const void *right);

static inline size_t count_up_to(const void *array, size_t count, size_t size, size_t offset,
                                 int64_t limit)
{
    size_t within = 0;
    while (within < count) {
        const size_t middle = within + (count - within) / 2;
        if (*(const int64_t *)((const char *)array + middle * size + offset) <= limit)
            within = middle + 1;
        else
            count = middle;
    }
    return within;
}

/* How many of a list's items have `member` at or below the limit. They are sorted by that int64. */
#define COUNT_UP_TO(list, member, limit)                             \
    count_up_to((list)->items, (list)->count, sizeof *(list)->items, \
                offsetof(__typeof__(*(list)->items), member), limit)

/* Whether the path is "-", which stands for stdin or stdout. */
static inline bool is_standard_stream(const char *path)
{
    return path && strcmp(path, "-") == 0;
}

struct buffer {
    char *bytes;
    size_t length, capacity;
};

/* Returns the end of the buffer, with room for `extra` bytes. The caller advances `length`. */
static inline char *buffer_room(struct buffer *buffer, size_t extra)
{
    if (buffer->capacity - buffer->length <= extra)
        buffer->bytes = reserve(buffer->bytes, &buffer->capacity, buffer->length + extra + 1, 1);
    return buffer->bytes + buffer->length;
}

static inline void buffer_add(struct buffer *buffer, const void *bytes, size_t length)
{
    if (length)
        memcpy(buffer_room(buffer, length), bytes, length);
    buffer->length += length;
}

static inline void buffer_add_char(struct buffer *buffer, char c)
{
    *buffer_room(buffer, 1) = c;
    buffer->length++;
}

static inline void buffer_add_string(struct buffer *buffer, const char *string)
{
    buffer_add(buffer, string, strlen(string));
}

void buffer_printf(struct buffer *buffer, const char *pattern, ...) PRINTF_LIKE(2, 3);
void buffer_vprintf(struct buffer *buffer, const char *pattern, va_list arguments)
    PRINTF_LIKE(2, 0);
/* The contents with a NUL after them, until the buffer next changes. */
const char *buffer_string(struct buffer *buffer);
void buffer_free(struct buffer *buffer);

/* Many allocations that never move and are released together. */
struct arena {
    struct arena_block *blocks;
    char *next; /* the free part of the newest block */
    size_t left;
};

/* Starts a block with room for more than `size` bytes. */
void arena_grow(struct arena *arena, size_t size);

/* Aligned for any type, and not zeroed. */
__attribute__((returns_nonnull)) static inline void *arena_allocate(struct arena *arena,
                                                                    size_t size)
{
    size = (size + _Alignof(max_align_t) - 1) & -_Alignof(max_align_t);
    if (size >= arena->left)
        arena_grow(arena, size);
    arena->left -= size;
    arena->next += size;
    return arena->next - size;
}

/* Releases every allocation, but keeps one block for reuse. */
void arena_reset(struct arena *arena);
void arena_free(struct arena *arena);

#endif
