// Shared by the harness's own files.
#pragma once

#include "harness.h"

/// Makes the pieces, and whichever of the data to write and the kept buffer the row needs.
Run prepare_run(const Row* row, const char* variant);

/// Fills the kept buffer with what no read would leave there.
void spoil_kept(const Run* run);

bool is_one_read(const Run* run);

/// In nanoseconds.
int64_t now(void);
/// The clock adds up in `elapsed`. Stopping it when it stands does nothing.
void start_clock(Run* run);
void stop_clock(Run* run);

/// Ends the program if there is no memory.
void* allocate(size_t size);
