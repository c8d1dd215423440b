/* packed.h - values as bytes, to wait in a buffer or a file: a tag, and then the number, or the
 * text's length and the text. */
#ifndef PROF_RECORD_PACKED_H
#define PROF_RECORD_PACKED_H

#include "value.h"

static inline void value_pack(struct buffer *bytes, struct value value)
{
    const struct text text = value_text(value);
    char *at = buffer_room(bytes, 1 + sizeof value.integer + text.length);
    *at++ = (char)value.tag;
    if (holds_text(value))
        at = mempcpy(mempcpy(at, &value.length, sizeof value.length), text.at, text.length);
    else if (known(value))
        at = mempcpy(at, &value.integer, sizeof value.integer);
    bytes->length = (size_t)(at - bytes->bytes);
}

/* Reads the value at `*at`, and moves past it. Its text stays where it is. */
static inline struct value value_unpack(const char **at)
{
    struct value value = { .tag = (enum tag)(*at)[0] };
    *at += 1;
    if (holds_text(value)) {
        memcpy(&value.length, *at, sizeof value.length);
        value.at = *at + sizeof value.length;
        *at = value.at + value.length;
    } else if (known(value)) {
        memcpy(&value.integer, *at, sizeof value.integer);
        *at += sizeof value.integer;
    }
    return value;
}

#endif
