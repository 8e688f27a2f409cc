package cmd

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// importHeap is the size that an import's heap may always reach. Building the index takes as much anyway.
const importHeap = 192 << 20

// collectLess lets a small heap grow fivefold between collections, up to importHeap. An import holds
// little and allocates gigabytes, so by default it collects ten times a second.
func collectLess() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		debug.SetGCPercent(400)
		followHeap()
	}
}

// followHeap sets the memory limit anew after each collection. Under a fixed one, the collector would
// never rest while a very large thread is in memory.
func followHeap() {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetMemoryLimit(memoryFor(int64(live[0].Value.Uint64())))
	runtime.AddCleanup(new(*int), func(struct{}) { followHeap() }, struct{}{})
}

// memoryFor leaves a large heap room to double, as it has by default.
func memoryFor(live int64) int64 {
	const besidesHeap = 32 << 20
	return max(importHeap, 2*live) + besidesHeap
}
