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

// Branches.
const (
	ThreadedBlock = 4 // jump threading copies a block of this size for an edge, besides its phis
	ConvertedArm  = 8 // if-conversion computes an arm of this size whether or not it is taken
)

// Loops.
const (
	// A loop is unrolled in full if it makes few trips, and the result is small enough.
	UnrolledTrips     = 64
	UnrolledSize      = 400
	UnrolledArraySize = 6000   // if it indexes private or constant memory, which can then become values
	UnrolledFunction  = 30_000 // for the whole function afterwards

	PartialFactor = 4  // iterations at a time, which is the most elements in a wide access
	PartialSize   = 40 // of an iteration

	// A larger loop spends too little of its time on checks to be worth a copy.
	VersionedSize = 300
)

// How many operations deep an index is followed, to find its alignment, or its step from one item to the next.
const (
	AlignmentDepth = 10
	SlopeDepth     = 6

	SlopeFactor = 8 // the largest constant factor that is followed for a step
)

// The fused variant.
const (
	FusedSize    = 3000 // for all of a thread's items
	FusedCarried = 32   // values in registers from one iteration to the next, likewise

	// With fewer threads than these for each compute unit, a GPU is better served by one item in each.
	FusedLoopThreads   = 256
	FusedStreamThreads = 2048
)
