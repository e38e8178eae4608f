// Package tuning is the one table of the translator's tuning numbers. They trade speed of the result against its size
// and the time to generate it. None affects what a kernel computes.
//
// A size is a count of IR values.
package tuning

// Inlining and tidying.
const (
	// EagerInlining is how much is lowered before the passes first remove dead code.
	EagerInlining = 4000

	// A kernel is lowered anew with a limit on inlining once it has InlinedSize values, or has taken InlinedWork.
	InlinedSize = 20_000
	InlinedWork = 400_000

	// Under the limit, these count the instructions of go/ssa.
	InlinedCopies = 150 // in all copies of a function but the first
	AlwaysInlined = 60  // in a function and all that it calls

	// InlinedRecursion is how much is lowered of a recursion that counts down from a constant, in the hope that it ends.
	InlinedRecursion = 20_000

	// InlinedCases is how many closures of one function a dynamic call inlines.
	InlinedCases = 16

	// A kernel with more calls of package reflect than this is refused without the reasons that its text would add.
	ReflectiveCalls = 64

	// A constant string may steer a function, which then has a routine for each.
	EvaluatedText = 1024 // bytes
	TextCopies    = 32

	// ForwardingWork bounds the rounds of forwarding copies. A round costs the size, and above ThoroughSize its square.
	ForwardingWork = 300_000

	// While calls are being inlined, a kernel with routines and more than PromotedSize is searched as a whole for
	// variables to promote only when it has grown by one part in PromotedGrowth.
	PromotedSize   = 30_000
	PromotedGrowth = 4

	// TidyRounds bounds the time on contrived code, for a kernel and for each routine in each of its rounds.
	// Each round is linear, and a handful reach the fixed point.
	TidyRounds = 40
)

// PrivateBesideHeap is the bytes of private memory for an item of a kernel that has a heap or routines.
const PrivateBesideHeap = 32 << 10

// BankedTargets is how many private arrays, or small constants, one access must choose among for them to share a bank.
const BankedTargets = 6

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
	ClampedTrips      = 9      // of a window whose ends are clamped, so that its tests stay
	ClampDepth        = 4      // mins and maxes in those ends

	PartialFactor = 4  // iterations at a time, which is the most elements in a wide access
	PartialSize   = 40 // of an iteration

	// A larger loop spends too little of its time on checks to be worth a copy.
	VersionedSize = 300
)

// Adjacent accesses.
const (
	AlignmentDepth = 6 // phis, clamps and conversions through which an index is followed to find its alignment
	AdjacentStep   = 8 // the most elements from one item's index to the next's, for one to be written from the other
)

// The range analysis. Past any of these limits it knows less.
const (
	FactsSearched = 512 // comparisons that dominate a use
	FactsUsed     = 6   // of those, for one range

	RenewalDepth = 8 // operations between a value that a branch tests and one that was computed from it earlier
	PartDepth    = 3 // divisions between a value that a branch tests and their dividend

	// How many ands, ors and nots deep a condition is taken apart.
	AssumedConditionDepth = 8
	ProvedConditionDepth  = 4

	Relations     = 24 // comparisons that are tried against a polynomial
	RelationDepth = 2  // how many of them are taken out of it; one, inside an induction

	InductionDepth = 3   // loops within loops
	InductionWork  = 200 // ranges found for one guess at an outermost loop's phi
	StepDepth      = 8   // operations in a counter's step that are searched for a division

	// In a function above ThoroughSize, all inductions together search GuessedFacts comparisons in full.
	ThoroughSize = 4000
	GuessedFacts = 150_000
)

// Guards.
const (
	GuardSteps   = 6000 // a launch evaluates them all, so past this many the remaining checks stay
	SearchRounds = 3    // over a check's inputs, for a launch that passes it
	Divisors     = 4    // that the host turns into multipliers; each takes two parameters
)

// A SampleLaunch gives every input of a kind the same value.
type SampleLaunch struct {
	Signed, Unsigned, Length int64
	Grid, Group              [3]int64
}

// SampleLaunches decide which steps are worth a place in a guard, and are the first launches that a check is tried on.
// The first is the usual one, and the last is large. Lengths stay below 2¹⁶ in the others, so that an index that only
// its type bounds passes only if it is a byte.
var SampleLaunches = [...]SampleLaunch{
	{16, 16, 60_000, [3]int64{16, 16, 16}, [3]int64{4, 4, 2}},
	{2, 2, 60_000, [3]int64{2, 2, 2}, [3]int64{2, 1, 1}},
	{64, 64, 60_000, [3]int64{512, 1, 1}, [3]int64{256, 1, 1}},
	{1 << 12, 1 << 40, 1 << 28, [3]int64{1 << 20, 1 << 8, 1 << 2}, [3]int64{256, 1, 1}},
}

// The fused variant.
const (
	FusedSize    = 3000 // for all of a thread's items
	FusedCarried = 32   // values in registers from one iteration to the next, likewise

	StencilPlaces = 3  // in one argument, from which an item loads
	NarrowElement = 2  // bytes, of which four are too little work for a thread
	BorderSize    = 32 // of the test for a border
	BorderPeriod  = 64 // items, below which a test that repeats is no border

	// With fewer threads than these for each compute unit, a GPU is better served by one item in each.
	FusedLoopThreads   = 256
	FusedStreamThreads = 2048
)

// Schedules for teams. Counts of threads, places and iterations are powers of two.
const (
	ScheduledSize  = 10_000   // a larger kernel gets none, since each takes a copy
	CancelRounds   = 3        // comparisons, each of which becomes uniform once the one before it is
	TeamLocalBytes = 30 << 10 // OpenCL promises 32 KiB, of which a driver takes some
	NearBytes      = 32       // accesses this close share a transaction
	Warp           = 32       // threads that run in lockstep
	Schedulers     = 4        // of warps, in a compute unit

	BundleBytes   = 64  // of adjacent elements, in one iteration
	RunSize       = 300 // of the adjacent iterations that share wide accesses
	BatchSize     = 160 // of the runs whose loads are in flight together, if there are several
	TeamUnrolling = 16  // iterations at a time, where they have no wide accesses

	TileBytes    = 16 << 10 // for all of a loop's streams
	LeastChunk   = 4        // iterations in a tile
	RunsInFlight = 16       // that a thread has loaded for the next chunk
)

// The tiled variant.
const (
	TileSide    = 16  // threads
	TileThreads = 128 // for each compute unit, below which smaller tiles fill the device better
	TileChunk   = 16
	TileTrips   = 16
	BlockSide   = 8    // items for each thread
	BlockWords  = 64   // of registers, for what a block carries
	BlockSize   = 1400 // of its loop
	LeastBlock  = 8
	FlatTeams   = 4 // for each tile's worth of a flat range, since the tiles at its edges are not full

	// Where the second operand goes with an outer loop.
	OuterTeam        = 128
	OuterThreads     = 32 // for each compute unit
	OuterTileBytes   = 12 << 10
	BlockIterations  = 4
	SharedBlockWords = 32
)

// The tensor variant. One team is as fast as many of another variant's, so it pays even if most of the device is idle.
const (
	TensorItems = 1 << 15
	TensorSide  = 8
	TensorTrips = 16
	TensorLoads = 32 // that a thread has in flight, where it must load element by element
)

// The split and spread variants.
const (
	SplitTeam    = 256
	SplitTeams   = 16  // for each compute unit
	SplitOutside = 200 // the size of the code that every lane repeats
	SplitRuns    = 32  // a shorter row is better staged
	SplitBatch   = 2

	// The work that a lane should have.
	LaneRuns       = 8
	CachedLaneRuns = 4
	LeastLaneTrips = 8
	ColumnTrips    = 32

	SpreadTrips       = 1024
	SpreadItems       = 1 << 13
	SpreadColumnItems = 1 << 17

	// Where the order must be kept.
	SplitSerial        = 6  // operations in each iteration that only one lane runs
	SerialRun          = 16 // of those, between loads of their terms
	OrderedItems       = 1 << 15
	OrderedTeams       = 3 // for each compute unit
	OrderedColumns     = 8
	OrderedBytes       = 16 << 10
	OrderedTerms       = 16 // for each lane, in a chunk
	OrderedScale       = 3  // doublings of a team's items
	CachedOrderedTerms = 8
	CachedOrderedScale = 2
)

// The staged variant.
const (
	StageTeam     = 64
	StageThreads  = 4   // for each compute unit
	StageBytes    = 128 // of a row, in a chunk
	StageTrips    = 16
	StagePrefixes = 16 // loops that leave early, each of which takes an analysis of the whole kernel

	StageTileBytes = 24 << 10 // for all of a loop's streams
)

// Rows whose bounds are loaded, in the staged and split variants.
const (
	ClippedKernelSize = 600 // in a larger kernel, the order of its loads is seldom the limit
	ClippedLoopSize   = 150
	ClippedLoops      = 4

	RaggedBytes        = 192 // of a team's longest row, below which each thread loads its own
	RaggedTypicalBytes = 128 // of a launch's rows, below which the team's local memory costs more than it gains
	RaggedTrips        = 32  // for either, however large the elements
)

// The packed variant.
const (
	PackedTeam      = 128
	LeastPackedTeam = 32
	PackedThreads   = 256 // for each compute unit
	PackedWork      = 16  // operations for each byte of an item's records, above which memory is not the limit
	PackedTrips     = 256
	LeastRecord     = 8  // bytes
	WideBytes       = 16 // in one thread's access
)

// The combined variant.
const (
	CombinedTeam    = 256
	CombinedTeams   = 8   // for each compute unit
	CombinedWidth   = 32  // of a team, where items have a Y
	CombinedSize    = 400 // of the adjacent items that a thread runs together
	CombinedScale   = 6
	CombinedThreads = 8 // for each compute unit
	CombinedTotals  = 8
	TableBytes      = 64 << 10
)
