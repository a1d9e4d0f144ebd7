package program

// While a process is busy, Go's monitor thread wakes every 20 µs, and with several
// nodes on a few cores those wake-ups cost a third of the rate of small statements.
// A timer slack of a millisecond lets the kernel skip most of them. Threads inherit
// it when they are made, so it has to be set before the runtime starts.

// #include <sys/prctl.h>
// __attribute__((constructor)) static void loosen_timers(void) { prctl(PR_SET_TIMERSLACK, 1000000UL); }
import "C"
