package program

// With several nodes on a few cores, a small statement costs more in context
// switches than in work. Two hints to the kernel save about a third of it. Threads
// inherit them when they are made, so they are given before Go's runtime starts.
//
//   - While a process is busy, Go's monitor thread wakes every 20 µs. A timer slack
//     of a millisecond skips most of those wake-ups.
//   - A batch thread that wakes does not preempt the one that woke it, so the sender
//     of a message can go on to send the next.

// #define _GNU_SOURCE
// #include <sched.h>
// #include <sys/prctl.h>
//
// __attribute__((constructor)) static void switch_less(void) {
// 	prctl(PR_SET_TIMERSLACK, 1000000UL);
// 	if (sched_getscheduler(0) == SCHED_OTHER) {
// 		sched_setscheduler(0, SCHED_BATCH, &(struct sched_param){0});
// 	}
// }
import "C"
