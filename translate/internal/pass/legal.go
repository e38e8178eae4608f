package pass

import (
	"slices"

	"github.com/gokernel/gokernel/translate/internal/analysis/alias"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

// Refusals returns what is left in f that no device can do.
//
//	refuse {"no maps" "reads one"}      // the lowering's, if it is still reachable
//	store &table 0 1                    // a package-level variable is read-only
//	store &shared 0 pointer             // other items cannot follow a pointer to an item's own variable
func Refusals(f *ir.Func) (refusals []ir.Refusal) {
	sets := alias.Analyze(f)
	var fetches []ir.Refusal // of what cannot be followed; where it is then used, that is the better place to name
	for v := range f.Values() {
		if reason, ok := v.Aux.(ir.Reason); ok {
			refusals = append(refusals, ir.Refusal{Pos: v.Pos, Reason: reason})
		} else if reason := illegal(v, sets); reason.Why != "" {
			refusals = append(refusals, ir.Refusal{Pos: v.Pos, Reason: reason})
		} else if i := slices.IndexFunc(sets.Of(v), isOpaque); i >= 0 && v.Op.IsLoad() {
			fetches = append(fetches, ir.Refusal{Pos: v.Pos, Reason: sets.Of(v)[i].ReadOnly})
		}
	}
	uses := len(refusals)
	for _, fetch := range fetches {
		if !slices.ContainsFunc(refusals[:uses], func(r ir.Refusal) bool { return r.Reason == fetch.Reason }) {
			refusals = append(refusals, fetch)
		}
	}
	return refusals
}

func isOpaque(o *ir.Object) bool {
	return o.Space == ir.Opaque
}

func isWritable(o *ir.Object) bool { return o.ReadOnly.Why == "" }

func illegal(v *ir.Value, sets *alias.Sets) ir.Reason {
	if !v.Op.Accesses() {
		return ir.Reason{}
	}
	for _, o := range sets.Of(v.Args[0]) {
		if o.Space == ir.Opaque {
			return o.ReadOnly
		}
	}
	if !v.Writes() {
		return ir.Reason{}
	}
	private := func(o *ir.Object) bool { return o.Space == ir.Private || o.Space == ir.Heap }
	for _, o := range sets.Of(v.Args[0]) {
		switch pointer := v.Op == ir.Store && v.Args[2].Type == ir.Ptr; {
		case o.Space == ir.Constant && v.Op == ir.Store && slices.ContainsFunc(sets.Of(v.Args[0]), isWritable):
			// A variable is built in because no code writes it, so it is here only since the analysis is not exact.
		case o.ReadOnly.Why != "":
			return o.ReadOnly
		case pointer && o.Space == ir.Local && slices.ContainsFunc(sets.Of(v.Args[2]), private):
			return ir.Reason{
				Why:  "other items cannot reach an item's own variables; store the value in local memory, not a pointer to it",
				Does: "stores such a pointer in local memory",
			}
		}
	}
	return ir.Reason{}
}
