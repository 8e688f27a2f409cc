package cmd

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// importHeap is the size that an import's heap may always reach. Building the index takes as much anyway.
const importHeap = 200 << 20

// collectLess keeps the garbage collector from running before the heap has reached importHeap. An import
// holds little and allocates gigabytes, so by default it collects ten times a second. A higher GOGC
// would also multiply the heap when it is large, and a memory limit would make the collector thrash then.
func collectLess() {
	if os.Getenv("GOGC") != "" {
		return
	}
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(growthFrom(live[0].Value.Uint64()))
	// This runs again after the next collection.
	runtime.AddCleanup(new(*int), func(struct{}) { collectLess() }, struct{}{})
}

// growthFrom returns the percentage by which a live heap may grow.
func growthFrom(live uint64) int {
	const usual, most = 100, 500
	return int(min(max(100*importHeap/max(live, 1), 100+usual), 100+most)) - 100
}
