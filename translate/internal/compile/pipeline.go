package compile

import (
	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/pass"
	"github.com/gokernel/gokernel/translate/internal/pass/bounds"
)

// A step is a row of the pipeline.
type step struct {
	name  string
	on    scope
	stage ir.Stage        // of the function afterwards; it needs the row above's
	run   func(*job) bool // reports whether it changed the function, which is then tidied and verified
	again bool            // it runs until it changes nothing
	then  *step           // follows each change
}

// A scope is the functions that a step works on: the kernel, or some of the variants that are copied from it.
type scope uint8

const (
	kernel scope = 1 << iota
	fused
	fast
	general
	scheduled // it is copied from the fused variant, part of the way

	guarded  = fused | fast
	plain    = guarded | general
	variants = plain | scheduled
)

var pruning = step{name: "pruning", run: changes(bounds.Prune)}

// pipeline is every pass, in order. A comment says why a pass stands where it does.
var pipeline = []step{
	// Folding comes between the rounds of inlining, so that dead code is neither expanded nor refused.
	{name: "lowering", on: kernel, stage: ir.Inlining, run: (*job).lower},
	{name: "inlining", on: kernel, stage: ir.Inlining, run: (*job).inline, again: true},

	// These ask what every write and every pointer may be, so they wait for the last call.
	{name: "propagating arguments", on: kernel, stage: ir.Whole, run: changes(pass.PropagateArguments), again: true},
	// What the host's memory may get depends on where a store may go.
	{name: "checking stores", on: kernel, stage: ir.Whole, run: func(j *job) bool { return j.lowering.CheckStores() }},
	// Forwarding would hide a copy that the host is to get.
	{name: "finding changes", on: kernel, stage: ir.Whole, run: (*job).findChanges},
	{name: "forwarding copies", on: kernel, stage: ir.Whole, run: (*job).forwardCopies, again: true},
	{name: "copying", on: kernel, stage: ir.Whole, run: func(j *job) bool { return j.lowering.CopySnapshots() }},
	// The copies are accesses too.
	{name: "exposing", on: kernel, stage: ir.Whole, run: changes(pass.Expose)},
	{name: "finding counters", on: kernel, stage: ir.Whole, run: func(j *job) bool { return j.lowering.FindCounters() }},
	{name: "hashing addresses", on: kernel, stage: ir.Whole, run: func(j *job) bool { return j.lowering.HashAddresses() }},
	{name: "matching addresses", on: kernel, stage: ir.Whole, run: func(j *job) bool { return j.lowering.MatchAddresses() }},
	// The range analysis needs loops with one entry, and finds more dead code that must not be refused.
	{name: "untangling", on: kernel, stage: ir.Whole, run: changes(pass.Untangle)},
	{name: "pruning", on: kernel, stage: ir.Whole, run: pruning.run},
	{name: "refusing", on: kernel, stage: ir.Whole, run: (*job).findRefusals},
	{name: "listing deferred calls", on: kernel, stage: ir.Whole, run: (*job).listDeferredCalls},
	{name: "checking lifetimes", on: kernel, stage: ir.Whole, run: (*job).checkLifetimes},

	// From here an allocation is a place, and code may be duplicated.
	{name: "settling", on: kernel, stage: ir.Placed, run: always(pass.Settle)},
	// Sizes come before unrolling, which would hide a loop's count, and again for those that only unrolling shows.
	{name: "sizing", on: kernel, stage: ir.Placed, run: func(j *job) bool { return j.sizeMemory(false) }},
	// Conversions would count against unrolling, and that would hide which sums a loop carries.
	{name: "keeping float32", on: kernel, stage: ir.Placed, run: func(j *job) bool { return pass.KeepSingle(j.Func, j.spec.FastMath) }},
	{name: "joining latches", on: kernel, stage: ir.Placed, run: changes(pass.JoinLatches)},
	{name: "unrolling", on: kernel, stage: ir.Placed, run: changes(pass.Unroll), again: true, then: &pruning},
	{name: "pruning", on: kernel, stage: ir.Placed, run: pruning.run},
	// Unrolling has made values of small arrays.
	{name: "keeping float32", on: kernel, stage: ir.Placed, run: func(j *job) bool { return pass.KeepSingle(j.Func, false) }},
	{name: "dropping checks", on: kernel, stage: ir.Placed, run: (*job).dropChecks},
	{name: "sizing", on: kernel, stage: ir.Placed, run: func(j *job) bool { return j.sizeMemory(true) }},
	{name: "settling", on: kernel, stage: ir.Placed, run: always(pass.Settle)},
	{name: "fitting", on: kernel, stage: ir.Placed, run: (*job).fitPrivateMemory},

	// All variants share one description of memory, so it comes before they are copied.
	{name: "freezing", on: kernel, stage: ir.Frozen, run: (*job).freeze},

	{name: "sizing local slices", on: plain, stage: ir.Frozen, run: (*job).sizeLocalSlices},
	// A guard cannot read memory, so the fields that it is to prove things of must be inputs first.
	{name: "lifting fields", on: guarded, stage: ir.Frozen, run: (*job).liftFields},
	{name: "assuming the range", on: fused, stage: ir.Frozen, run: func(j *job) bool { return j.guard.AssumeInRange(j.Func) }},
	{name: "proving", on: guarded, stage: ir.Frozen, run: func(j *job) bool { j.guard.Prove(j.Func); return true }},
	// This comes after the proofs, which take their facts from the branches that it removes.
	{name: "assuming clamps", on: guarded, stage: ir.Frozen, run: func(j *job) bool { return j.guard.AssumeClamped(j.Func) }},
	// A loop is versioned on bounds that are known before it, and pruning drops the copy's checks.
	{name: "hoisting", on: guarded, stage: ir.Frozen, run: (*job).hoist},
	{name: "versioning loops", on: guarded, stage: ir.Frozen, run: changes(pass.VersionLoops)},
	{name: "pruning", on: guarded, stage: ir.Frozen, run: pruning.run},
	// Narrowing hides the arithmetic from the proofs, and leaves new limits to hoist.
	{name: "narrowing", on: guarded, stage: ir.Frozen, run: func(j *job) bool { j.guard.Narrow32(j.Func); return true }},
	// Only now is a window's arithmetic known not to wrap.
	{name: "unrolling windows", on: guarded, stage: ir.Frozen, run: changes(pass.UnrollWindows), again: true},
	{name: "hoisting", on: guarded, stage: ir.Frozen, run: withoutBarriers((*job).hoist)},
	// A schedule leans on all that is proved, and needs each loop as it was written.
	{name: "forking", on: fused, stage: ir.Frozen, run: (*job).fork},
	{name: "scheduling", on: scheduled, stage: ir.Frozen, run: (*job).applySchedule},
	{name: "partial unrolling", on: guarded, stage: ir.Frozen, run: withoutBarriers(changes(pass.UnrollPartially))},
	{name: "listing checks", on: fast, stage: ir.Frozen, run: (*job).listChecks},
	// Coarsening puts adjacent accesses side by side, for widening to join.
	{name: "coarsening", on: fused, stage: ir.Frozen, run: (*job).coarsen},
	{name: "widening", on: guarded, stage: ir.Frozen, run: func(j *job) bool { return pass.Widen(j.Func, j.unwritten, j.Per) }},
	{name: "joining roots", on: variants, stage: ir.Frozen, run: func(j *job) bool { return !j.spec.FastMath && pass.JoinRoots(j.Func) }},

	// Values go through the stack from here, where no analysis can follow them.
	{name: "linking", on: general, stage: ir.Frozen, run: (*job).link},

	// Nothing is tidied from here, since that would undo what is done for the drivers' sake.
	{name: "annotating", on: variants, stage: ir.Final, run: (*job).annotate},
	// Guarding barriers may make the kernel one loop, in which every access would seem to precede every other.
	{name: "fencing", on: variants, stage: ir.Final, run: func(j *job) bool { return pass.Fences(j.Func, j.Restrict) }},
	{name: "ending waits", on: variants, stage: ir.Final, run: changes(pass.EndWaits)},
	{name: "halving atomics", on: variants, stage: ir.Final, run: (*job).halveAtomics},
	{name: "guarding barriers", on: variants, stage: ir.Final, run: (*job).guardBarriers},
}

func changes(p func(*ir.Func) bool) func(*job) bool {
	return func(j *job) bool { return p(j.Func) }
}

func always(p func(*ir.Func)) func(*job) bool {
	return func(j *job) bool { p(j.Func); return true }
}

func withoutBarriers(run func(*job) bool) func(*job) bool {
	return func(j *job) bool { return !j.Func.Has(ir.Barrier) && run(j) }
}
