package compile

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gokernel/gokernel/translate/internal/analysis/ranges"
	"github.com/gokernel/gokernel/translate/internal/analysis/survey"
	"github.com/gokernel/gokernel/translate/internal/analysis/uniform"
	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/pass"
	"github.com/gokernel/gokernel/translate/internal/tuning"
)

// Limits on memory, in bytes. A device may have less local memory, and the runtime says so.
const (
	maxPrivate = 256 << 10 // for an item
	maxLocal   = 16 << 20  // for a group
)

// sizeMemory gives each allocation the most elements that it can need. The final call evicts those without a bound.
func (j *job) sizeMemory(final bool) bool {
	if !j.Func.Has(ir.Reserve) {
		return false
	}
	most, fixed := ranges.Reserved(j.Func)
	if slices.ContainsFunc(reserves(j.Func), func(v *ir.Value) bool { return v.Obj.Space == ir.Local && !fixed[v] }) {
		j.apply(step{name: "if-conversion", run: always(pass.IfConvert)}, ir.Placed) // a size chosen by an if becomes an expression
		most, fixed = ranges.Reserved(j.Func)
	}
	counts := map[*ir.Object]int64{}
	j.sized = map[*ir.Object]bool{}
	for _, v := range reserves(j.Func) {
		counts[v.Obj] = max(counts[v.Obj], most[v])
		j.sized[v.Obj] = j.sized[v.Obj] || v.Obj.Space == ir.Local && v.Args[0].Op != ir.Const
	}
	if v := changingLength(j.Func); v != nil {
		j.refuse(v.Pos, "the length of a LocalSlice must be the same each time that a group comes to the call; "+
			"ask once for the most that it needs, and reslice", "asks for several lengths")
		return false
	}
	used, grown := survey.Accessed(j.Func), map[*ir.Object]bool{}
	for v := range j.Func.Values() {
		if v.Op == ir.Capacity {
			grown[v.Args[0].Obj] = true
		}
		if _, message := v.Aux.(*ir.Site); message {
			for _, a := range v.Args {
				for _, o := range a.Targets {
					used[o] = true
				}
			}
		}
	}
	var evicted []*ir.Object
	for _, v := range reserves(j.Func) {
		o, limit := v.Obj, int64(maxPrivate)
		if o.Space == ir.Local {
			limit = maxLocal
		}
		switch n := counts[o]; {
		case j.sized[o] && fixed[v]:
		case j.sized[o] && final:
			j.refuse(v.Pos, "the length of a LocalSlice must be computed from constants, parameters and the group size; "+
				"pass it as a parameter of its own", "asks for a length that the launch does not know")
		case j.sized[o]:
		case n <= limit/max(o.Elem, 1):
			o.Count = n
		case !final:
		case !used[o] && (v.Args[0].Op == ir.Const || !grown[o] && o.Space == ir.Private):
			o.Count = 0
		case o.Space == ir.Private && j.lowering.CanEvict(o):
			evicted = append(evicted, o)
		default:
			j.refuse(v.Pos, fmt.Sprintf("a variable needs more than the limit of %d KiB of %s memory; pass a slice to work in",
				limit>>10, map[bool]string{true: "local", false: "private"}[o.Space == ir.Local]), "declares "+o.Name)
		}
	}
	if j.evict(evicted); j.lowerAgain {
		return false
	}
	for _, b := range j.Func.Blocks {
		b.Values = slices.DeleteFunc(b.Values, func(v *ir.Value) bool { return v.Op == ir.Reserve && v.Obj.Count >= 0 })
		for _, v := range b.Values {
			if v.Op == ir.Capacity && v.Args[0].Obj.Count >= 0 {
				o := v.Args[0].Obj
				v.Replace(j.Func.Int(max(o.Count, counts[o]))) // one that is never accessed may have been given no room
			}
		}
	}
	j.Func.Resolve()
	return true
}

func (j *job) evict(objects []*ir.Object) {
	if j.lowerAgain = objects != nil && j.refusals == nil; j.lowerAgain {
		j.lowering.Evict(objects)
		j.replaced = true
	}
}

// fitPrivateMemory evicts the largest allocations, until the rest fit. A GPU sets private memory aside for every thread
// that it could run, which for maxPrivate is most of what it has. So a kernel gets less if it has only the general variant anyway.
func (j *job) fitPrivateMemory() bool {
	limit := int64(maxPrivate)
	if j.Func.Has(ir.Claim) || j.Func.Has(ir.Enter) {
		limit = tuning.PrivateBesideHeap
	}
	used, total := survey.Accessed(j.Func), int64(0)
	objects := slices.DeleteFunc(slices.Clone(j.Func.Objects), func(o *ir.Object) bool { return !used[o] || o.Space != ir.Private })
	slices.SortStableFunc(objects, func(a, b *ir.Object) int { return cmp.Compare(a.Size(), b.Size()) })
	var evicted []*ir.Object
	for _, o := range objects {
		if total += max(8, (o.Size()+7)&^7); total > limit && j.lowering.CanEvict(o) {
			evicted = append(evicted, o)
		}
	}
	j.evict(evicted)
	return false
}

func reserves(f *ir.Func) (list []*ir.Value) {
	for v := range f.Values() {
		if v.Op == ir.Reserve {
			list = append(list, v)
		}
	}
	return list
}

// changingLength returns a Reserve of local memory that a group may run as well as a copy of it with another length.
func changingLength(f *ir.Func) *ir.Value {
	all := slices.DeleteFunc(reserves(f), func(v *ir.Value) bool { return v.Obj.Space != ir.Local })
	for i, v := range all {
		for _, w := range all[:i] {
			if v.Obj == w.Obj && !sameNumber(v.Args[0], w.Args[0]) && !alternatives(f, v.Block, w.Block) {
				return v
			}
		}
	}
	return nil
}

// sameNumber reports whether two values are computed in the same way.
func sameNumber(x, y *ir.Value) bool {
	return x == y || x.Op.IsPure() && x.Op == y.Op && x.Type == y.Type && x.Int == y.Int && x.Aux == y.Aux &&
		slices.EqualFunc(x.Args, y.Args, sameNumber)
}

// alternatives reports whether one branch, which all items of a group take the same way, leads to only one of a and b.
func alternatives(f *ir.Func, a, b *ir.Block) bool {
	fork := f.Flow().Common(a, b)
	d := uniform.Analyze(f, func(v *ir.Value) bool { return v.Op == ir.GlobalID || v.Op == ir.LocalID || v.Op.Accesses() })
	return fork != a && fork != b && fork.Cond != nil && !d.Varies(fork.Cond) && !slices.ContainsFunc(fork.Succs, func(arm *ir.Block) bool {
		reached := ir.Reach(arm, nil)
		reached[arm] = true
		return reached[a] && reached[b]
	})
}

// sizeLocalSlices has the guard compute the size of each LocalSlice.
func (j *job) sizeLocalSlices() bool {
	f, steps := j.Func, map[*ir.Object]int{}
	all := reserves(f)
	for _, v := range all {
		if _, done := steps[v.Obj]; !done {
			steps[v.Obj] = j.guard.Bytes(f, slices.DeleteFunc(slices.Clone(all), func(w *ir.Value) bool { return w.Obj != v.Obj }))
		}
	}
	for _, b := range f.Blocks {
		b.Values = slices.DeleteFunc(b.Values, func(v *ir.Value) bool { return v.Op == ir.Reserve })
	}
	j.Sized = steps
	return true
}
