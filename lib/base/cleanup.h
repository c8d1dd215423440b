/* cleanup.h - ending the program at once, from any thread, without leaving temporary files. */
#ifndef PROF_BASE_CLEANUP_H
#define PROF_BASE_CLEANUP_H

enum exit_status { EXIT_OK, EXIT_BAD_DATA, EXIT_MISUSE, EXIT_OVER_LIMIT };

/* Registers a file to be deleted however the program ends, short of SIGKILL. Borrows `path`. */
void cleanup_add(const char *path);
void cleanup_forget(const char *path);

/* Other threads may still be at work, so nothing is freed or flushed. */
_Noreturn void exit_now(enum exit_status status);
_Noreturn void exit_out_of_memory(void);

#endif
