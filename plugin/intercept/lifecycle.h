/* lifecycle.h: the plugin's own start. */
#ifndef MG_LIFECYCLE_H
#define MG_LIFECYCLE_H

/* Reads the options and registers the fork and exit handlers, on the first call only. */
void mg_begin(void);

#endif
