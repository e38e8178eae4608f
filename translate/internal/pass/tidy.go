// Package pass holds the transformations of the IR. Package compile puts them in order.
package pass

import (
	"slices"

	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/tuning"
)

// Tidy folds, shares and removes what it can, and turns variables into values.
func Tidy(f *ir.Func) { new(Tidier).Tidy(f, func(string) {}) }

// A Tidier tidies one function time and again, and remembers what spares it work in one with routines.
type Tidier struct {
	left     map[*ir.Routine]uint64 // the checksum of each routine that is tidy
	promoted int                    // how many values had been made at the last promote
	work     int                    // the sizes of the routines, once for each round
}

// Tidy is the function of that name, with a call after each part of it that changes f.
func (t *Tidier) Tidy(f *ir.Func, after func(part string)) {
	run := func(name string, part func(*ir.Func) bool) bool {
		changed := part(f)
		if changed {
			after(name)
		}
		return changed
	}
	if t.left == nil || f.Stage != ir.Inlining { // later passes change values in place, which no checksum shows
		t.left = map[*ir.Routine]uint64{}
	}
	f.Resolve()
	for range tuning.TidyRounds {
		var changed bool
		if f.HasRoutines() {
			run("tidying routines", t.tidyRoutines)
			changed = run("removing routines", removeUncalled) || run("lifting", lift) || run("promoting", t.promoteIfDue)
		} else {
			changed = fold(run) || run("lifting", lift) || run("promoting", promote) || run("threading jumps", threadJumps)
		}
		if !changed {
			return
		}
	}
}

// fold has run do the parts that every round begins with, and reports whether any changed something.
func fold(run func(name string, part func(*ir.Func) bool) bool) bool {
	changed := run("simplifying", simplify)
	changed = run("removing dead code", removeDead) || changed
	return run("straightening", straighten) || changed
}

// lift turns loads of what the host knows at the launch into inputs, which become parameters. Those are scarce, so it
// runs after dead loads are gone, and takes pointers first.
//
//	n i64 = loadheader &arguments 8     =>     ok bool = lt i len(s)
//	ok bool = lt i n
func lift(f *ir.Func) (changed bool) {
	b := &ir.Builder{Func: f}
	for _, op := range []ir.Op{ir.LoadHeader, ir.Load} {
		fromHost := func(v *ir.Value) bool {
			return v.Op == op && v.Args[1].Op == ir.Const && v.Args[0].Op == ir.Static && v.Args[0].Obj.Host != nil
		}
		for _, block := range f.Blocks {
			values := block.Values
			if !slices.ContainsFunc(values, fromHost) {
				continue
			}
			block.Values, b.Block = nil, block
			for _, v := range values {
				if fromHost(v) {
					b.Pos = v.Pos
					if w := v.Args[0].Obj.Host.Lift(b, v); w != nil {
						v.Replace(w)
						changed = true
					}
				}
				block.Append(v)
			}
		}
		if changed {
			f.Resolve()
		}
	}
	return changed
}
