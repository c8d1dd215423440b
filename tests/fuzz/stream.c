/* stream.c - whole record streams: any bytes give the same records however they are cut into
 * chunks, and those records come back the same from each format that we write. */
#include "fuzz.h"

#include "ascend/ascend.h"

struct copy {
    struct schema schema;
    enum format format;
    struct encoder *encoder;
    struct buffer bytes;
    bool has_empty_record;
};

static bool begin(void *context, const struct layout *layout)
{
    struct copy *copy = context;
    size_t *all = allocate(copy->schema.count, sizeof *all);
    (void)layout;
    for (size_t i = 0; i < copy->schema.count; i++)
        all[i] = i;
    copy->encoder = encoder_new(copy->format, &copy->schema, all, copy->schema.count, NULL);
    encode_header(copy->encoder, &copy->bytes);
    free(all);
    return true;
}

static void take(void *context, const struct record *record)
{
    struct copy *copy = context;
    bool empty = true;
    for (size_t i = 0; i < copy->schema.count; i++) {
        CHECK(utf8_valid(value_text(record->values[i])));
        empty &= !known(record->values[i]);
    }
    copy->has_empty_record |= empty;
    encode_record(copy->encoder, &copy->bytes, record->values);
}

/* With the input's own kind, or with none. The caller frees the bytes. */
static struct copy convert(struct text input, bool typed, enum format format,
                           const char *chunk_bytes)
{
    struct copy copy = { .format = format };
    struct source *source = source_from_memory(input, "stream");
    struct reader *reader =
        source ? reader_open(source, (struct candidates){ .others = all_kinds }) : NULL;
    CHECK(setenv("PROF_CHUNK_BYTES", chunk_bytes, true) == 0);
    if (reader) {
        schema_init(&copy.schema, typed ? reader_layout(reader)->kind : NULL);
        schema_add_spare_columns(&copy.schema, reader_layout(reader));
        for (size_t i = 0; i < copy.schema.count; i++)
            copy.schema.wanted[i] = true;
        const struct consumer consumer = { &copy.schema, &copy, begin, .take = take };
        CHECK(reader_run(reader, &consumer,
                         (struct read_settings){ .jobs = 1, .ends_at_other_header = true }));
        encoder_free(copy.encoder);
        schema_free(&copy.schema);
    }
    reader_close(reader);
    source_close(source);
    return copy;
}

static bool is_ascii(struct text text)
{
    for (size_t i = 0; i < text.length; i++)
        if ((uint8_t)text.at[i] >= 0x80 || !text.at[i])
            return false;
    return true;
}

static void check_same(struct copy found, const struct copy *expected)
{
    CHECK(text_equal(buffer_text(&found.bytes), buffer_text(&expected->bytes)));
    buffer_free(&found.bytes);
}

/* Only under a header that is known to name kernels: ours must be taken for the same kind. */
static void check_round_trip(struct text input, const struct copy *expected)
{
    if (!text_starts(input, "Step Id,Name,Type,Start Time(us),Duration(us),Input Shapes\n") ||
        expected->has_empty_record || !expected->bytes.length)
        return;
    for (int format = FORMAT_CSV; format <= FORMAT_NDJSON; format++) {
        struct copy written = convert(input, true, (enum format)format, "4096");
        check_same(convert(buffer_text(&written.bytes), true, FORMAT_NDJSON, "4096"), expected);
        buffer_free(&written.bytes);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const small_chunks[] = { "7", "64", "101" };
    const struct text input = { (const char *)data, size };
    struct buffer messages = { 0 };
    diag_hold(&messages);
    const bool typed = size % 3;
    struct copy whole = convert(input, typed, FORMAT_NDJSON, "4096");
    check_same(convert(input, typed, FORMAT_NDJSON, small_chunks[size / 3 % 3]), &whole);
    if (typed && is_ascii(input))
        check_round_trip(input, &whole);
    buffer_free(&whole.bytes);
    diag_hold(NULL);
    buffer_free(&messages);
    return 0;
}

size_t fuzz_invent(uint8_t *to, size_t room, uint64_t seed)
{
    static const struct {
        const char *header, *rows[4];
    } forms[] = {
        { "Step Id,Name,Type,Start Time(us),Duration(us),Input Shapes\n",
          { "3,Add_1,Add,1764246877073569.640\t,12.5,\"\"\"8,16;1\"\"\"\r\n",
            "N/A,\"two\nlines\",N/A,5,1e3,N/A\n", "4,5\" disk,Mul,7,0.0004,\n",
            "Total,,,,13,\n" } },
        { "sep=;\nKernels\n\nOp Name;Task Duration(ms);Block Num;\n",
          { "a;1,5;2;\n", "b;1.234,5;;\n", ";;;\n", "\xcb\xe3\xd7\xd3;2;1;\r" } },
        { "{\"name\":\"a\",\"duration_us\":1.5,\"start_us\":\"1764246877073569.640\"}\n",
          { "{\"duration_us\":2,\"name\":\"\\u7b97\\n\"}\n", "{\"name\":null,\"more\":[1,{}]}\n",
            "\n", "{\"step\":3,\"duration_us\":\n" } },
        { "Name,Size(KB),Allocation Time(us),Duration(us),Device,\n",
          { "aten::add,0.5,100.5,,Ascend,\n", "x,12,200,7,NPU:4,\n", "y,-1,N/A,0,,\n", "z\n" } },
        { "Component\tTimestamp(us)\tTotal Allocated(MB)\tTotal Reserved(MB)\n",
          { "PTA\t1.69512E+15\t1.5\t2\n", "APP\t5\t\t2109.6015625\n", "GE\t6\t0\t0\n",
            "\t\t\t\n" } },
    };
    const size_t form = random_below(&seed, COUNT_OF(forms));
    struct buffer text = { 0 };
    buffer_add_string(&text, forms[form].header);
    for (size_t left = random_below(&seed, 12); left; left--)
        buffer_add_string(&text, RANDOM_ITEM(&seed, forms[form].rows));
    text.length -= random_below(&seed, 4) ? 0 : random_below(&seed, text.length);
    return hand_over(&text, to, room);
}
