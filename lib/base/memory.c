/* memory.c - allocation, buffers and arenas. */
#include "memory.h"

#include "cleanup.h"

#include <stdalign.h>
#include <stdio.h>

enum { FIRST_ARENA_BLOCK = 4 << 10, LARGEST_ARENA_BLOCK = 1 << 20 };

struct arena_block {
    struct arena_block *older;
    size_t size;
    alignas(max_align_t) char bytes[];
};

void *allocate(size_t count, size_t size)
{
    void *memory = calloc(MAX(count, 1), MAX(size, 1));
    if (!memory)
        exit_out_of_memory();
    return memory;
}

void *reallocate(void *old, size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes))
        exit_out_of_memory();
    void *memory = realloc(old, MAX(bytes, 1));
    if (!memory)
        exit_out_of_memory();
    return memory;
}

char *format(const char *pattern, ...)
{
    struct buffer result = { 0 };
    va_list arguments;
    va_start(arguments, pattern);
    buffer_vprintf(&result, pattern, arguments);
    va_end(arguments);
    return result.bytes;
}

void *enlarge(void *array, size_t *capacity, size_t count, size_t size)
{
    *capacity = MAX(MAX(count, 8), *capacity + *capacity / 2);
    return reallocate(array, *capacity, size);
}

void sort_array(void *array, size_t count, size_t size, int (*compare)(const void *, const void *))
{
    if (count > 1)
        qsort(array, count, size, compare);
}

int compare_int64(const void *left, const void *right)
{
    return COMPARE(*(const int64_t *)left, *(const int64_t *)right);
}

void buffer_printf(struct buffer *buffer, const char *pattern, ...)
{
    va_list arguments;
    va_start(arguments, pattern);
    buffer_vprintf(buffer, pattern, arguments);
    va_end(arguments);
}

void buffer_vprintf(struct buffer *buffer, const char *pattern, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    char *end = buffer_room(buffer, 0);
    const size_t room = buffer->capacity - buffer->length;
    const int length = vsnprintf(end, room, pattern, arguments);
    if (length < 0)
        exit_out_of_memory();
    if ((size_t)length >= room)
        vsnprintf(buffer_room(buffer, (size_t)length), (size_t)length + 1, pattern, again);
    va_end(again);
    buffer->length += (size_t)length;
}

const char *buffer_string(struct buffer *buffer)
{
    *buffer_room(buffer, 0) = '\0';
    return buffer->bytes;
}

void buffer_free(struct buffer *buffer)
{
    free(buffer->bytes);
    *buffer = (struct buffer){ 0 };
}

void arena_grow(struct arena *arena, size_t size)
{
    struct arena_block *older = arena->blocks;
    size = MAX(size + 1, older ? MIN(older->size * 2, LARGEST_ARENA_BLOCK) : FIRST_ARENA_BLOCK);
    struct arena_block *block = reallocate(NULL, 1, sizeof *block + size);
    block->older = older;
    block->size = size;
    *arena = (struct arena){ block, block->bytes, size };
}

static void free_blocks(struct arena_block *block)
{
    while (block) {
        struct arena_block *older = block->older;
        free(block);
        block = older;
    }
}

void arena_reset(struct arena *arena)
{
    struct arena_block *block = arena->blocks;
    if (!block)
        return;
    free_blocks(block->older);
    block->older = NULL;
    *arena = (struct arena){ block, block->bytes, block->size };
}

void arena_free(struct arena *arena)
{
    free_blocks(arena->blocks);
    *arena = (struct arena){ 0 };
}
