/* asking.h - a request while it is being answered. */
#ifndef PROF_CLI_ASKING_H
#define PROF_CLI_ASKING_H

#include "input_request.h"
#include "operands.h"

struct asking {
    struct operands *operands;
    enum input_use use;
    struct input_request request;
    struct candidates candidates;
    struct buffer kinds, columns; /* as prof-export takes them */
    struct expectation expected;
    struct audit *audit; /* of the files and streams */
};

/* Gives the operand's records to the request's consumers. False if it could not be read. */
bool ask_operand(const struct asking *asking, struct operand *operand);

#endif
