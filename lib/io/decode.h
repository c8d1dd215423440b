/* decode.h - sources that unpack or decode the one below them, which they take over. */
#ifndef PROF_IO_DECODE_H
#define PROF_IO_DECODE_H

#include "source.h"

#define GZIP_MAGIC "\x1f\x8b"

/* What gzip packed; any other input is returned as it is. */
struct source *decode_gzip(struct source *below);

/* UTF-8, UTF-16 or GBK as UTF-8, without a byte order mark. The encoding is decided once: at the
 * start, or else where the first byte outside ASCII is. Bytes that do not fit it stay invalid, and
 * are reported with their row. */
struct source *decode_text(struct source *below);

#endif
