/* worth.h: whether, in auto mode, a whole algorithm is worth the device. */
#ifndef MG_WORTH_H
#define MG_WORTH_H

#include "algorithms/job.h"

/* MG_OK if it is, and the device is ready. Needs the lock. */
mg_status mg_task_worth(const mg_task *task, mg_mirror *mirror);

/* Learns from a call on the CPU, or a warm one on the device. Needs no lock. */
void mg_task_observe(const mg_task *task, uint64_t entries, bool on_device, uint64_t nanoseconds);

/* Whether a traversal from each of the task's sources dies out within a few hundred vertices. */
bool mg_reach_is_tiny(const mg_task *task, const mg_view *view);

#endif
