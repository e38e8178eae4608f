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
	"github.com/gokernel/gokernel/translate/internal/analysis/ordering"
	"github.com/gokernel/gokernel/translate/internal/analysis/survey"
	"github.com/gokernel/gokernel/translate/internal/emit/clc"
	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/pass"
	"github.com/gokernel/gokernel/translate/internal/pass/bounds"
)

// OpenCL promises this many bytes of parameters.
const maxParameterBytes = 1024

// freeze describes the host's memory, and all else that the variants share. The lowering's work is then done.
func (j *job) freeze() bool {
	f := j.Func
	pass.RecordTargets(f)
	j.memory = j.lowering.Host.Freeze(f)
	j.fills = j.findFills(f)
	j.markSteering(f)
	j.printer = &clc.Kernel{
		Kernel: &format.Kernel{
			Name: j.spec.Name, Module: j.prog.Module(j.spec.Package), Nodes: j.memory.Nodes, FastMath: j.spec.FastMath,
			Barriers: f.Has(ir.Barrier), Grouped: survey.SeesGroup(f), Seeks: f.HasRoutines() || survey.Seeks(f), Deferred: j.deferred,
			Unset: j.lowering.Settings(), Hashes: j.lowering.Hashes(),
		},
		Symbol: j.spec.Symbol, Place: j.place, ScalarName: j.memory.ScalarName,
	}
	j.numberObjects(f)
	j.result = Result{Kernel: j.printer.Kernel, Variables: j.memory.Variables, Expected: j.lowering.Expected(), Reached: j.lowering.Reached()}
	j.result.Callees = slices.SortedFunc(maps.Keys(j.lowering.Packages()), func(a, b *types.Package) int { return strings.Compare(a.Path(), b.Path()) })
	j.describeLinked()
	j.describeTags()
	j.describeStored()
	j.result.Assumed, j.lowering = j.lowering.Assumed(), nil
	return false
}

// describeLinked notes the variables that the linker supplies, and the versions in which they are as the kernel has them.
func (j *job) describeLinked() {
	k := j.result.Kernel
	link := func(v *types.Var) {
		if j.lowering.IsLinked(v) {
			j.result.Linked, k.Linked = append(j.result.Linked, v), append(k.Linked, j.prog.Linkable(v)...)
		}
	}
	for _, v := range j.result.Variables {
		link(v)
	}
	for _, e := range j.result.Expected {
		link(e.Variable)
	}
	slices.Sort(k.Linked)
	k.Linked = slices.Compact(k.Linked)
}

// markSteering tells the runtime which memory cannot make a launch slow. It would not pay to ask that of each node of an
// arena, which the runtime never knows to be unchanged.
func (j *job) markSteering(f *ir.Func) {
	m := j.memory
	if f.HasRoutines() || len(f.Flow().Loops) == 0 || slices.ContainsFunc(m.Nodes, func(n format.Node) bool { return !n.Direct }) {
		return
	}
	written := func(o *ir.Object) bool { return m.Written(o) || o.Host == nil && o.Space != ir.Constant }
	for i, o := range m.Objects {
		m.Nodes[i].NoLoops = m.Nodes[i].Read && !survey.Steers(f, o, written)
	}
}

// variants makes a copy of f for the launches that pass each guard, best first.
func (c *compilation) variants(f *ir.Func) {
	// A guard cannot see through a call, and the passes behind one take the host's pointers to be unchanging.
	if !c.spec.Library && !f.HasRoutines() && !c.printer.StoresPointers() && c.guardedVariants(f, false) {
		c.guardedVariants(f, true)
	}
	c.variant(f, "general", general, bounds.NewGuard())
	c.printer.Inputs, c.result.Sections = slices.Clone(f.Inputs), c.printer.Sections
	for i, in := range f.Inputs {
		if in.Kind == format.Scalar {
			c.printer.Inputs[i].Name = strings.TrimPrefix(c.printer.ScalarName(in), ".")
		}
	}
}

// guardedVariants makes all but the general one, and reports whether a table that bytes index must have 256 entries
// for some of them. Shorter tables then get the same variants again, with those checks.
func (c *compilation) guardedVariants(f *ir.Func, checksBytes bool) (trustsBytes bool) {
	add := func(name string, s scope) {
		g := bounds.NewGuard()
		g.ChecksBytes = checksBytes
		c.variant(f, name, s, g)
		trustsBytes = trustsBytes || g.TrustsBytes
	}
	if c.mayFuse(f) {
		add("fused", fused)
	}
	add("fast", fast)
	return trustsBytes
}

// variant makes one, and the schedules that are copied from it.
func (c *compilation) variant(f *ir.Func, name string, s scope, g *bounds.Guard) {
	j := &job{compilation: c, scope: s, guard: g}
	j.Name, j.Func, j.Per = name, f.Clone(), [3]int{1, 1, 1}
	kept := j.complete()
	for _, branch := range j.branches {
		if branch.complete() {
			branch.print()
		}
	}
	if kept {
		j.print()
	}
}

// liftFields reads unchanging fields at the launch, and decides whether the variant asks that arguments do not overlap.
func (j *job) liftFields() bool {
	j.Current = j.memory.LiftFields(j.Func)
	// Working in place is common, so the fast variant asks for no overlap only where that speeds up a loop, may save fences,
	// or lets software do more atomics.
	j.Restrict = j.scope == fused || survey.LoopsOverArguments(j.Func) && !survey.SeesGroup(j.Func) || ordering.Possible(j.Func) ||
		halvesBetterApart(j.Func)
	return true
}

func (j *job) hoist() bool { return pass.Hoist(j.Func, j.unwritten) }

func (c *compilation) written(o *ir.Object) bool {
	return o.Space < ir.Constant || c.memory.Written(o)
}

// unwritten reports whether an object does not change while the variant runs.
func (j *job) unwritten(o *ir.Object) bool {
	return o.Space == ir.Constant || o.Host != nil && (o.Host.Fixed() || j.Restrict && !j.written(o))
}

// link leaves no recursion. Barriers and fences depend on all of an item's path, so a kernel with those keeps no calls.
func (j *job) link() bool {
	uses := j.Func.Uses()
	for v := range j.Func.Values() {
		if v.Op == ir.Barrier || v.Op == ir.Atomic && uses[v.ID] > 0 && slices.ContainsFunc(v.Args[0].Targets, isShared) {
			return pass.LinkAll(j.Func)
		}
	}
	return pass.LinkRecursion(j.Func)
}

func isShared(o *ir.Object) bool { return o.Space == ir.Global || o.Space == ir.Local }

func (j *job) annotate() bool {
	pass.RecordTargets(j.Func)
	j.countFills()
	return true
}

func (j *job) guardBarriers() bool {
	// A schedule has no races, so threads that load one address get one value.
	// Under a lock they need not, even from an argument that is written only by another name.
	locks := j.Func.Has(ir.Fence)
	pass.Barriers(j.Func, func(o *ir.Object) bool {
		return (j.written(o) || locks && !j.unwritten(o)) && (j.Team == 0 || o.Space == ir.Private)
	})
	return j.printer.Barriers || j.Team > 0
}

func (j *job) print() {
	j.Variant.Variant, j.Narrow = j.describe(), j.guard.Narrow
	if j.Group == [3]int{} && j.Team == 0 {
		j.Group = survey.GroupShape(j.Func)
	}
	if j.spec.Library {
		j.printer.PrintFunction(&j.Variant)
		return
	}
	j.printer.Print(&j.Variant)
	bytes := 0
	for _, p := range j.Params {
		size := p.Size
		if size == 0 {
			size = 8
		}
		bytes = (bytes+size-1)/size*size + size
	}
	if bytes > maxParameterBytes {
		j.refuse(nil, fmt.Sprintf("it needs %d bytes of parameters, and OpenCL promises %d; gather its package-level variables in one struct", bytes, maxParameterBytes), "")
	} else if j.Private > maxPrivate && j.Team == 0 {
		j.refuse(nil, fmt.Sprintf("its variables need %d KiB, above the limit of %d KiB of private memory; pass a slice to work in", j.Private>>10, maxPrivate>>10), "")
	}
}

// numberObjects gives each object that is still in use its Ref.
func (c *compilation) numberObjects(f *ir.Func) {
	named := survey.Named(f)
	for _, o := range c.memory.Tags {
		named[o] = true
	}
	if !c.printer.Number(f, c.memory.Objects, named) {
		c.refuse(nil, fmt.Sprintf("it has more than %d variables and constants in memory; use fewer, larger tables", clc.MaxObjects), "")
	}
}

func (c *compilation) place(pos token.Pos) (string, int) {
	p := c.prog.SSA.Fset.Position(pos)
	if relative, err := filepath.Rel(c.spec.Dir, p.Filename); err == nil {
		p.Filename = relative
	}
	return filepath.ToSlash(p.Filename), p.Line
}

// listChecks notes the checks that the variant keeps, once for each line and kind.
func (j *job) listChecks() bool {
	if j.guard.ChecksBytes {
		return false
	}
	var list []Check
	for v := range j.Func.Values() {
		if v.Op != ir.Check {
			continue
		}
		check := Check{Pos: j.prog.SSA.Fset.Position(v.Pos.User), What: v.Aux.String(), Why: bounds.Why(v)}
		if !slices.ContainsFunc(list, func(k Check) bool { return k.Pos == check.Pos && k.What == check.What }) {
			list = append(list, check)
		}
	}
	j.result.Proved, j.result.Checks = j.guard.Proved, list
	return false
}
