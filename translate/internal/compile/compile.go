package compile

import (
	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/translate/internal/diag"
	"github.com/gokernel/gokernel/translate/internal/emit/clc"
	"github.com/gokernel/gokernel/translate/internal/front/source"
	"github.com/gokernel/gokernel/translate/internal/hostmem"
	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/lower"
	"github.com/gokernel/gokernel/translate/internal/pass"
	"github.com/gokernel/gokernel/translate/internal/tuning"
)

// A compilation is one attempt at a kernel.
type compilation struct {
	prog    *source.Program
	spec    *source.Spec
	observe Observer

	hints      *lower.Hints
	brought    *lower.Brought
	lowerAgain bool // the hints have grown
	replaced   bool // and only in where allocations lie
	refusals   []ir.Refusal
	tooLarge   bool
	reached    map[*ssa.Function]bool // the functions that have been lowered

	lowering  *lower.Lowering     // until the memory is frozen
	sized     map[*ir.Object]bool // local memory whose size the launch decides
	forwarded int                 // the work of forwarding copies so far
	deferred  []string
	memory    *hostmem.Memory
	fills     []fill
	printer   *clc.Kernel
	result    Result
}

// Kernel compiles a kernel, or gives every reason why it is refused. The observer may be nil.
func Kernel(prog *source.Program, spec *source.Spec, observe Observer) (*Result, []diag.Diagnostic) {
	for hints := lower.NewHints(); ; {
		c := attempt(prog, spec, observe, hints)
		if c.refusals == nil {
			return &c.result, nil
		}
		// This comes last, since any other form of the kernel also runs once the program has changed those variables.
		if hints = c.expecting(); hints == nil {
			return nil, c.diagnostics()
		}
	}
}

func (c *compilation) expecting() *lower.Hints {
	if c.lowering == nil {
		return nil
	}
	return c.lowering.Expecting(c.refusals)
}

// attempt lowers a kernel anew until it compiles, or nothing more can be learnt. It returns the compilation that counts.
func attempt(prog *source.Program, spec *source.Spec, observe Observer, hints *lower.Hints) *compilation {
	brought := lower.NewBrought(spec.Offer)
	var first *compilation // whose refusals inlining all calls was to cure
	for {
		c := &compilation{prog: prog, spec: spec, observe: observe, hints: hints, brought: brought}
		if whole := (&job{compilation: c, scope: kernel}); whole.complete() {
			c.variants(whole.Func)
		}
		switch {
		case c.lowerAgain || c.refusals == nil && brought.TryMore():
		case c.refusals == nil:
			c.refusals = brought.Hidden()
			return c
		case c.tooLarge && first != nil:
			return first
		case brought.LeaveOut(c.refusals, prog.SSA.Fset):
		case c.lowering != nil && c.lowering.InlineAll():
			first = c
			brought = lower.NewBrought(spec.Offer) // what is left out may have been refused for the same cause
		default:
			return c
		}
		if !c.replaced {
			hints.ForgetPlaces()
		}
	}
}

func (c *compilation) refuse(pos *ir.Pos, why, does string) {
	c.refusals = append(c.refusals, ir.Refusal{Pos: pos, Reason: ir.Reason{Why: why, Does: does}})
}

func (j *job) lower() bool {
	j.lowering = lower.Start(lower.Config{
		Func: j.spec.Func, Pos: j.spec.Pos, Package: j.spec.Package, FastMath: j.spec.FastMath,
		Intrinsics: j.spec.Intrinsics, Module: j.prog.Module, Opaque: j.prog.Opaque, Hints: j.hints, Brought: j.brought,
		Startup: world(j.prog, j.spec.Frozen), Frozen: j.spec.Frozen,
		ExactMath: j.spec.ExactMath, Replacements: j.spec.Replacements, LinkedTo: j.prog.LinkedTo, Version: j.prog.Version,
		Linkable: j.prog.Linkable, Alike: j.prog.Alike, Registrants: j.prog.Registrants,
	})
	j.Func, j.reached = j.lowering.Func, j.lowering.Reached().Functions
	return true
}

func (j *job) inline() bool {
	if j.lowerAgain = j.lowering.Reconsider(); j.lowerAgain {
		return false
	}
	if j.tooLarge = j.Func.Size() > lower.MaxSize || j.Func.NumValues() > lower.MaxWork; j.tooLarge {
		j.refuse(nil, j.lowering.TooLarge(), "")
		return false
	}
	expanded := j.lowering.Expand()
	j.lowerAgain = j.lowering.Rehinted() && j.lowering.Reconsider() // it is not worth tidying
	return expanded
}

// forwardCopies runs one round, which may remove only one of the copies that could be of each other.
func (j *job) forwardCopies() bool {
	spent := j.forwarded > tuning.ForwardingWork
	j.forwarded += j.Func.Size() * max(1, j.Func.Size()/tuning.ThoroughSize)
	return !spent && pass.ForwardSnapshots(j.Func)
}

// findRefusals checks that a device can do what is left.
func (j *job) findRefusals() bool {
	if j.refusals = pass.Refusals(j.Func); j.refusals == nil {
		j.refusals = j.lowering.RefusedStores()
	}
	// Text cures no refusal, and may add some. With reflection it is made for every type, which can take minutes.
	j.lowerAgain = (j.refusals == nil || !j.lowering.Reflective()) && j.lowering.NeedText() || j.lowering.Need(j.refusals)
	return false
}

// listDeferredCalls notes what the Go device needs to know a barrier or a Local by its place in the source.
func (j *job) listDeferredCalls() bool {
	j.deferred, j.refusals = j.lowering.DeferredCalls()
	return false
}

// checkLifetimes checks that each allocation can use one place every time.
func (j *job) checkLifetimes() bool {
	j.lowerAgain = j.lowering.PlaceByLife(pass.Lives(j.Func))
	j.replaced = j.lowerAgain
	return false
}
