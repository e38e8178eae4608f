package compile

import (
	"fmt"
	"os"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/translate/internal/bounds"
	"github.com/gokernel/gokernel/translate/internal/diag"
	"github.com/gokernel/gokernel/translate/internal/front/source"
	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/lower"
	"github.com/gokernel/gokernel/translate/internal/pass"
)

// Each attempt finds at least one more allocation that needs fresh memory on every turn.
const maxAttempts = 6

// A compilation is one kernel on its way through the passes.
type compilation struct {
	prog     *source.Program
	spec     *source.Spec
	lowering *lower.Lowering
	f        *ir.Func
	memory   *lower.Memory
	refusals []ir.Refusal
	carry    bool
	repeated map[string]bool
	needed   map[*ssa.Global]bool
	sized    map[*ir.Object]bool // local memory whose size the launch decides
}

// Kernel compiles a kernel, or gives every reason why it is refused.
func Kernel(prog *source.Program, spec *source.Spec) (*Result, []diag.Diagnostic) {
	c, result := compile(prog, spec, false)
	if c.refusals != nil && len(c.repeated) > 0 { // copies may do in place of memory for every turn
		c, result = compile(prog, spec, true)
	}
	if c.refusals != nil {
		return nil, c.diagnostics()
	}
	return result, nil
}

func compile(prog *source.Program, spec *source.Spec, carry bool) (c *compilation, result *Result) {
	c = &compilation{prog: prog, spec: spec, carry: carry, repeated: map[string]bool{}, needed: map[*ssa.Global]bool{}}
	for attempt := 1; !c.lowerWhole(attempt == maxAttempts); attempt++ {
	}
	if c.refusals == nil {
		c.optimise()
	}
	if c.refusals == nil {
		result = c.variants()
	}
	return c, result
}

// after verifies f, and with GOKERNEL_DUMP set to the kernel's name lists it.
func (c *compilation) after(name string, f *ir.Func) {
	if os.Getenv("GOKERNEL_DUMP") == c.spec.Name {
		fmt.Fprintf(os.Stderr, "%s after %s\n%s\n", c.spec.Name, name, f)
	}
	if err := f.Verify(); err != nil {
		panic(fmt.Sprintf("after %s: %v", name, err))
	}
}

// run applies a pass that reports whether it changed anything, and tidies up after it.
func (c *compilation) run(name string, f *ir.Func, p func(*ir.Func) bool) bool {
	changed := p(f)
	if changed {
		pass.Tidy(f)
		c.after(name, f)
	}
	return changed
}

func always(p func(*ir.Func)) func(*ir.Func) bool {
	return func(f *ir.Func) bool { p(f); return true }
}

func (c *compilation) refuse(pos *ir.Pos, why, does string) {
	c.refusals = append(c.refusals, ir.Refusal{Pos: pos, Reason: ir.Reason{Why: why, Does: does}})
}

// lowerWhole inlines everything, and checks that a device can do what is left. It reports false if the kernel must
// be lowered again.
func (c *compilation) lowerWhole(last bool) bool {
	l := lower.Start(lower.Config{
		Func: c.spec.Func, Pos: c.spec.Pos, Package: c.spec.Package, FastMath: c.spec.FastMath,
		Intrinsics: c.spec.Intrinsics, Module: c.prog.Module, Opaque: c.prog.Opaque,
		Carry: c.carry, Repeated: c.repeated, Needed: c.needed,
	})
	c.lowering, c.f = l, l.Func
	c.after("lowering", c.f)
	pass.Tidy(c.f)
	// Folding comes between the rounds of inlining, so that dead code is neither expanded nor refused.
	for c.run("inlining", c.f, func(*ir.Func) bool { return l.Expand() }) {
		if c.f.Size() > lower.MaxSize || c.f.NumValues() > lower.MaxWork {
			c.refuse(nil, lower.TooLarge, "")
			return true
		}
	}
	c.f.Stage = ir.Whole
	// Whether a copy is needed depends on every write, so this waits for the last call.
	for c.run("forwarding copies", c.f, pass.ForwardSnapshots) {
	}
	c.run("copying", c.f, func(f *ir.Func) bool {
		copies := f.Has(ir.Snapshot)
		l.CopySnapshots()
		return copies
	})
	// These two ask what every write and every pointer may be.
	c.run("finding counters", c.f, func(*ir.Func) bool { return l.FindCounters() })
	c.run("matching addresses", c.f, func(*ir.Func) bool { return l.MatchAddresses() })
	c.run("untangling", c.f, pass.Untangle)
	c.run("pruning", c.f, bounds.Prune)
	if c.refusals = pass.Refusals(c.f); l.Need(c.refusals) {
		c.refusals = nil
		return c.lowerWhole(last)
	} else if c.refusals != nil {
		return true
	}
	outlived := pass.Outlived(c.f)
	for _, o := range outlived {
		c.repeated[l.Site(o)] = true
	}
	if last && outlived != nil {
		c.refuse(nil, "too many values made in loops outlive their turn; declare them before the loop", "")
	}
	return last || outlived == nil
}

// optimise does what holds for every launch.
func (c *compilation) optimise() {
	// From here an allocation is a place, and code may be duplicated.
	c.run("settling", c.f, always(pass.Settle))
	c.f.Stage = ir.Placed
	// Sizes come before unrolling, which would hide a loop's count, and again for those that only unrolling shows.
	c.sizeMemory(false)
	for c.run("unrolling", c.f, pass.Unroll) {
		c.run("pruning", c.f, bounds.Prune)
	}
	c.run("pruning", c.f, bounds.Prune)
	c.sizeMemory(true)
	c.run("settling", c.f, always(pass.Settle))
	c.memory = c.lowering.Describe()
	c.f.Stage = ir.Frozen
}
