/* child.h: runs a program so that, to whoever started us, we seem to be that program. */
#ifndef MG_CHILD_H
#define MG_CHILD_H

/* Blocks the signals that are passed on, for the rest of our life, so that none can end this
 * process between making a temporary file and removing it. Call it first. */
void mg_child_hold_signals(void);

/* Runs argv, searching PATH, and passes signals on until it ends. Returns 0 and sets its wait
 * status; or complains and returns 125, 126 or 127 if it could not be started. */
int mg_child_run(int *wait_status, char **argv);

/* Returns the child's exit status, or dies of the signal that killed it. */
int mg_child_imitate(int wait_status);

#endif
