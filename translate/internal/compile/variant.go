package compile

import (
	"fmt"
	"go/token"
	"go/types"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/translate/internal/bounds"
	"github.com/gokernel/gokernel/translate/internal/emit/clc"
	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/pass"
)

// OpenCL promises this many bytes of parameters, and a pointer has room for this many objects.
const (
	maxParameterBytes = 1024
	maxObjects        = 1<<(64-format.OffsetBits) - 1
)

// A variant is a copy of the kernel for the launches that pass its guard.
type variant struct {
	clc.Variant
	guard *bounds.Guard
}

func (c *compilation) newVariant(name string) *variant {
	v := &variant{guard: bounds.NewGuard()}
	v.Name, v.Func, v.Per = name, c.f.Clone(), [3]int{1, 1, 1}
	v.Sized = c.sizeLocalSlices(v.Func, v.guard)
	return v
}

// specialise removes the checks that the guard takes over. Narrowing comes last, since it hides the arithmetic.
func (c *compilation) specialise(name string, inRange bool) *variant {
	v := c.newVariant(name)
	f := v.Func
	v.Steady = c.lowering.LiftSteady(f, c.memory)
	// Working in place is common, so the fast variant asks for no overlap only where that speeds up a loop.
	v.Restrict = inRange || pass.LoopsOverArguments(f) && !pass.SeesGroup(f)
	pass.Tidy(f)
	if inRange {
		c.run("assuming the range", f, v.guard.AssumeInRange)
	}
	c.run("proving", f, always(v.guard.Prove))
	c.run("assuming clamps", f, v.guard.AssumeClamped) // after the proofs, which lean on these branches
	hoist := func(f *ir.Func) bool { return pass.Hoist(f, c.unwritten(v)) }
	c.run("hoisting", f, hoist)
	c.run("versioning loops", f, pass.VersionLoops)
	c.run("pruning", f, bounds.Prune)
	c.run("narrowing", f, always(v.guard.Narrow32))
	if !f.Has(ir.Barrier) {
		c.run("hoisting", f, hoist) // the narrowed limits
		c.run("striding", f, pass.Stride)
	}
	return v
}

func (c *compilation) written(o *ir.Object) bool {
	i := slices.Index(c.memory.Objects, o)
	return o.Space < ir.Constant || i >= 0 && c.memory.Nodes[i].Written
}

// unwritten returns a test for the objects that do not change while the variant runs.
func (c *compilation) unwritten(v *variant) func(*ir.Object) bool {
	return func(o *ir.Object) bool {
		return o.Space == ir.Constant || o.Host != nil && (o.Host.Fixed() || v.Restrict && !c.written(o))
	}
}

func (c *compilation) variants() *Result {
	k := &clc.Kernel{
		Kernel: &format.Kernel{
			Name: c.spec.Name, Module: c.prog.Module(c.spec.Package), Nodes: c.memory.Nodes, FastMath: c.spec.FastMath,
			Barriers: c.f.Has(ir.Barrier), Grouped: pass.SeesGroup(c.f), Seeks: pass.Seeks(c.f),
		},
		Symbol: c.spec.Symbol, Place: c.place, ScalarName: c.scalarName, Numbers: c.numberObjects(),
	}
	result := &Result{Kernel: k.Kernel, Variables: c.memory.Variables, Assumed: c.memory.Assumed}
	result.Callees = slices.SortedFunc(maps.Keys(c.lowering.Packages()), func(a, b *types.Package) int { return strings.Compare(a.Path(), b.Path()) })

	fast := c.specialise("fast", false)
	result.Proved, result.Checks = fast.guard.Proved, c.checks(fast.Func)
	list := []*variant{fast, c.newVariant("general")}
	if !k.Grouped && !c.f.Has(ir.Print) {
		list = append(c.fused(), list...)
	}
	for _, v := range list {
		c.finish(k, v)
	}
	k.Inputs, result.Sections = c.f.Inputs, k.Sections
	return result
}

func (c *compilation) finish(k *clc.Kernel, v *variant) {
	f := v.Func
	pass.Tidy(f)
	if v.guard.Narrow { // the general variant is not worth a second copy
		c.run("widening", f, always(func(f *ir.Func) { pass.Widen(f, c.unwritten(v)) }))
	}
	f.Stage = ir.Final
	pass.Annotate(f, func(o *ir.Object) bool { return k.Numbers[o] != 0 })
	c.run("untangling", f, pass.Untangle) // no pass is known to tangle a loop, but a driver would crash
	pass.Barriers(f, c.written)
	c.after("finishing "+v.Name, f)
	v.Narrow, v.Disjoint = v.guard.Narrow, v.Restrict
	v.Fills = c.fills(v)
	v.Guard = v.guard.Program
	if v.Group == [3]int{} {
		v.Group = pass.GroupShape(f)
	}
	k.Print(&v.Variant)
	bytes := 0
	for _, p := range v.Params {
		size := p.Size
		if size == 0 {
			size = 8
		}
		bytes = (bytes+size-1)/size*size + size
	}
	if c.refusals != nil {
		return
	}
	if bytes > maxParameterBytes {
		c.refuse(nil, fmt.Sprintf("it needs %d bytes of parameters, and OpenCL promises %d; gather its package-level variables in one struct", bytes, maxParameterBytes), "")
	} else if v.Private > maxPrivate {
		c.refuse(nil, fmt.Sprintf("its variables need %d KiB, above the limit of %d KiB of private memory; pass a slice to work in", v.Private>>10, maxPrivate>>10), "")
	}
}

// numberObjects gives each object that is still in use its Ref.
func (c *compilation) numberObjects() map[*ir.Object]int {
	numbers := map[*ir.Object]int{}
	for i, o := range c.memory.Objects {
		numbers[o] = i + 1
	}
	named := pass.Named(c.f)
	for _, o := range c.f.Objects {
		if named[o] && o.Space != ir.Global {
			numbers[o] = len(numbers) + 1
		}
	}
	if len(numbers) > maxObjects {
		c.refuse(nil, fmt.Sprintf("it has more than %d variables and constants in memory; use fewer, larger tables", maxObjects), "")
	}
	return numbers
}

func (c *compilation) place(pos token.Pos) (string, int) {
	p := c.prog.SSA.Fset.Position(pos)
	if relative, err := filepath.Rel(c.spec.Dir, p.Filename); err == nil {
		p.Filename = relative
	}
	return filepath.ToSlash(p.Filename), p.Line
}

func (c *compilation) scalarName(in format.Input) string {
	o := c.memory.Objects[in.Node]
	name := c.lowering.FieldAt(o.Go, in.Offset)
	if in.Node == 0 {
		return name
	}
	return o.Name + name
}

// checks lists the checks that f keeps, once for each line and kind.
func (c *compilation) checks(f *ir.Func) (list []Check) {
	for v := range f.Values() {
		if v.Op != ir.Check {
			continue
		}
		check := Check{Pos: c.prog.SSA.Fset.Position(v.Pos.User), What: v.Aux.String(), Why: bounds.Why(v)}
		if !slices.ContainsFunc(list, func(k Check) bool { return k.Pos == check.Pos && k.What == check.What }) {
			list = append(list, check)
		}
	}
	return list
}
