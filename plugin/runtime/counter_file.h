/* counter_file.h: a file of counters that every process of a `megagrb run` maps and adds to, so
 * that one which is killed or leaves by _exit still counts. */
#ifndef MG_COUNTER_FILE_H
#define MG_COUNTER_FILE_H

/* Processes find the file through this variable, and then write no report of their own. */
#define MG_COUNTER_FILE_VARIABLE "MEGAGRB_TALLY"

/* NULL unless the file has the size of this version's counters. */
struct mg_counters *mg_counter_file_map(const char *path);
/* Accepts NULL. */
void mg_counter_file_unmap(struct mg_counters *counters);

#endif
