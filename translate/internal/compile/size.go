package compile

import (
	"fmt"
	"slices"

	"github.com/gokernel/gokernel/translate/internal/analysis/ranges"
	"github.com/gokernel/gokernel/translate/internal/analysis/survey"
	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/pass"
)

// Limits on memory, in bytes. A device may have less local memory, and the runtime says so.
const (
	maxPrivate = 256 << 10 // for an item
	maxLocal   = 16 << 20  // for a group
)

// sizeMemory gives each allocation the most elements that it can need. The final call refuses those without a bound.
func (j *job) sizeMemory(final bool) bool {
	if !j.Func.Has(ir.Reserve) {
		return false
	}
	most, fixed := ranges.Reserved(j.Func)
	if slices.ContainsFunc(reserves(j.Func), func(v *ir.Value) bool { return v.Obj.Space == ir.Local && !fixed[v] }) {
		j.apply(step{name: "flattening", run: always(pass.IfConvert)}, ir.Placed) // a size chosen by an if becomes an expression
		most, fixed = ranges.Reserved(j.Func)
	}
	counts := map[*ir.Object]int64{}
	j.sized = map[*ir.Object]bool{}
	for _, v := range reserves(j.Func) {
		counts[v.Obj] = max(counts[v.Obj], most[v])
		j.sized[v.Obj] = j.sized[v.Obj] || v.Obj.Space == ir.Local && v.Args[0].Op != ir.Const
	}
	used := survey.Accessed(j.Func)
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
		case !used[o] && v.Args[0].Op == ir.Const:
			o.Count = 0
		case v.Args[0].Op == ir.Const:
			j.refuse(v.Pos, fmt.Sprintf("a variable needs more than the limit of %d KiB of %s memory; pass a slice to work in",
				limit>>10, map[bool]string{true: "local", false: "private"}[o.Space == ir.Local]), "declares "+o.Name)
		default:
			j.refuse(v.Pos, fmt.Sprintf("an allocation has no bound that is known at generation, below the limit of %d KiB of private memory; "+
				"use an array, limit the size with min and a constant, or pass a slice to work in", limit>>10), "allocates")
		}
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

func reserves(f *ir.Func) (list []*ir.Value) {
	for v := range f.Values() {
		if v.Op == ir.Reserve {
			list = append(list, v)
		}
	}
	return list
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
