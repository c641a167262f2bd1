#pragma once

namespace tintype {

/// Makes the signals that ask a process to stop, or warn that its time is up, set `caught_signal`. A second SIGINT or
/// SIGTERM ends the process at once. It also calls let_writes_fail.
void catch_interrupts();

/// Makes a write to a closed pipe, or beyond `ulimit -f`, fail instead of ending the process.
void let_writes_fail();

/// The number of the signal caught, or 0.
int caught_signal();

}  // namespace tintype
