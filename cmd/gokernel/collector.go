package main

import (
	"math"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// The heap stays within modestHeap while no more than modestLive of it is in use. Past that, the collector would thrash.
const (
	modestHeap = 850 << 20
	modestLive = 680 << 20
)

// limitHeap sets the memory limit, and has itself called after the next collection.
func limitHeap(int) {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	if metrics.Read(live); live[0].Value.Uint64() > modestLive {
		debug.SetMemoryLimit(math.MaxInt64)
		return
	}
	debug.SetMemoryLimit(modestHeap)
	runtime.AddCleanup(new(*int), limitHeap, 0)
}
