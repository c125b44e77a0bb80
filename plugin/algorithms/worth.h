/* worth.h: whether, in auto mode, a whole algorithm is worth the device. */
#ifndef MG_WORTH_H
#define MG_WORTH_H

#include "algorithms/device/device_run.h"

/* MG_OK if it is, and the device is ready. Needs the lock. */
mg_status mg_call_worth(const mg_call *call, mg_mirror *mirror);

/* Learns from a call on the CPU, or a warm one on the device. Needs no lock. */
void mg_call_observe(const mg_call *call, uint64_t entries, bool on_device, uint64_t nanoseconds);

/* Whether a traversal from each of the call's sources dies out within a few hundred vertices. */
bool mg_reach_is_tiny(const mg_call *call, const mg_view *view);

#endif
