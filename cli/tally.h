/* tally.h: lets a `megagrb run` inside another count towards the outer one's report. */
#ifndef MG_TALLY_H
#define MG_TALLY_H

/* Adds one tally file to another, which other processes may be using. Does nothing unless both are
 * tallies of this version. */
void mg_tally_add(const char *to, const char *from);

#endif
