package compile

import (
	"fmt"
	"slices"

	"github.com/gokernel/gokernel/translate/internal/bounds"
	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/pass"
)

// Limits on memory, in bytes. A device may have less local memory, and the runtime says so.
const (
	maxPrivate = 256 << 10 // for an item
	maxLocal   = 16 << 20  // for a group
)

// sizeMemory gives each allocation the most elements that it can need. The final call refuses those without a bound.
func (c *compilation) sizeMemory(final bool) {
	if !c.f.Has(ir.Reserve) {
		return
	}
	most, fixed := bounds.Reserved(c.f)
	if slices.ContainsFunc(c.reserves(c.f), func(v *ir.Value) bool { return v.Obj.Space == ir.Local && !fixed[v] }) {
		c.run("flattening", c.f, always(pass.Flatten)) // a size chosen by an if becomes an expression
		most, fixed = bounds.Reserved(c.f)
	}
	counts := map[*ir.Object]int64{}
	c.sized = map[*ir.Object]bool{}
	for _, v := range c.reserves(c.f) {
		counts[v.Obj] = max(counts[v.Obj], most[v])
		c.sized[v.Obj] = c.sized[v.Obj] || v.Obj.Space == ir.Local && v.Args[0].Op != ir.Const
	}
	used := pass.Accessed(c.f)
	for _, v := range c.reserves(c.f) {
		o, limit := v.Obj, int64(maxPrivate)
		if o.Space == ir.Local {
			limit = maxLocal
		}
		switch n := counts[o]; {
		case c.sized[o] && fixed[v]:
		case c.sized[o] && final:
			c.refuse(v.Pos, "the length of a LocalSlice must be computed from constants, parameters and the group size; "+
				"pass it as a parameter of its own", "asks for a length that the launch does not know")
		case c.sized[o]:
		case n <= limit/max(o.Elem, 1):
			o.Count = n
		case !final:
		case !used[o] && v.Args[0].Op == ir.Const:
			o.Count = 0
		case v.Args[0].Op == ir.Const:
			c.refuse(v.Pos, fmt.Sprintf("a variable needs more than the limit of %d KiB of %s memory; pass a slice to work in",
				limit>>10, map[bool]string{true: "local", false: "private"}[o.Space == ir.Local]), "declares "+o.Name)
		default:
			c.refuse(v.Pos, fmt.Sprintf("an allocation has no bound that is known at generation, below the limit of %d KiB of private memory; "+
				"use an array, limit the size with min and a constant, or pass a slice to work in", limit>>10), "allocates")
		}
	}
	for _, b := range c.f.Blocks {
		b.Values = slices.DeleteFunc(b.Values, func(v *ir.Value) bool { return v.Op == ir.Reserve && v.Obj.Count >= 0 })
		for _, v := range b.Values {
			if v.Op == ir.Capacity && v.Args[0].Obj.Count >= 0 {
				v.Replace(c.f.Int(v.Args[0].Obj.Count))
			}
		}
	}
	c.f.Resolve()
	pass.Tidy(c.f)
}

func (c *compilation) reserves(f *ir.Func) (list []*ir.Value) {
	for v := range f.Values() {
		if v.Op == ir.Reserve {
			list = append(list, v)
		}
	}
	return list
}

// sizeLocalSlices has the guard compute the size of each LocalSlice, and returns its steps.
func (c *compilation) sizeLocalSlices(f *ir.Func, g *bounds.Guard) map[*ir.Object]int {
	steps := map[*ir.Object]int{}
	all := c.reserves(f)
	for _, v := range all {
		if _, done := steps[v.Obj]; !done {
			steps[v.Obj] = g.Bytes(f, slices.DeleteFunc(slices.Clone(all), func(w *ir.Value) bool { return w.Obj != v.Obj }))
		}
	}
	for _, b := range f.Blocks {
		b.Values = slices.DeleteFunc(b.Values, func(v *ir.Value) bool { return v.Op == ir.Reserve })
	}
	return steps
}
