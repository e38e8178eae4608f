// Package tuning is the one table of the translator's tuning numbers. They trade speed of the result against its size
// and the time to generate it. None affects what a kernel computes.
//
// A size is a count of IR values.
package tuning

// Inlining and tidying.
const (
	// EagerInlining is how much is lowered before the passes first remove dead code.
	EagerInlining = 4000

	// TidyRounds bounds the time on contrived code. Each round is linear, and a handful reach the fixed point.
	TidyRounds = 40
)

// The fused variant.
const (
	FusedSize    = 3000 // for all of a thread's items
	FusedCarried = 32   // values in registers from one iteration to the next, likewise

	// With fewer threads than these for each compute unit, a GPU is better served by one item in each.
	FusedLoopThreads   = 256
	FusedStreamThreads = 2048
)
