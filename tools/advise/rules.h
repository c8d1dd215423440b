/* rules.h - the rules, as a file of them is written. share/advice.rules has the built-in ones. */
#ifndef ADVISE_RULES_H
#define ADVISE_RULES_H

#include "subject.h"

enum field {
    RULE,
    ABOUT,
    READS,
    ONLY,
    NEEDS,
    WHERE,
    STAKE,
    CHAIN,
    GAIN,
    FINDING,
    REMEDY,
    COMMAND,
    FIELD_COUNT
};

/* What the replay changes. */
enum change { CHANGE_NONE, CHANGE_HOST, CHANGE_TRANSFER, CHANGE_BALANCE, CHANGE_KERNELS };

struct rule {
    const char *file;
    /* NULL where one is not given. From FINDING on, each line is an alternative. */
    const char *fields[FIELD_COUNT];
    size_t lines[FIELD_COUNT];
    struct keys pattern_lines[FIELD_COUNT - FINDING];

    enum subject subject;
    enum change change;
    bool for_npu, for_gpu, is_chain, is_built_in;
    struct keys named; /* the columns that its sentences name, in the order of first mention */
};

struct rules {
    struct rule *items;
    size_t count, capacity;
    struct arena arena;
};

/* The built-in rules, and then those of the file, which may be NULL. A fault in it is misuse. */
struct rules rules_load(const char *path);
void rules_free(struct rules *rules);
void rules_list(const struct rules *rules, const struct options *options);

/* Such as "my.rules:12: stake", for a message. The caller frees it. */
char *rule_location(const struct rule *rule, enum field field);
_Noreturn void rule_refuse(const struct rule *rule, enum field field, const char *pattern, ...)
    PRINTF_LIKE(3, 4);
/* The index of a column that the field names. It is misuse if the rule's records have none. */
size_t rule_column(const struct rule *rule, enum field field, struct text name);

#endif
