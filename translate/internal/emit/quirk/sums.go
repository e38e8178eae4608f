package quirk

import "github.com/gokernel/gokernel/translate/internal/ir"

// LLVM's strength reduction tries many ways to group the terms of each sum that enters a loop. With 200 terms, as a
// long run of reslices gives, PoCL had not finished after five minutes. So a longer sum than this is hidden from it.
const maxVisibleTerms = 24

// LongSums returns the integers to hide: sums of many terms that a loop uses, and that stand before it. PoCL puts a
// loop over the items around the whole kernel, so a sum also counts if many of its terms are the same for all items.
func LongSums(f *ir.Func) map[*ir.Value]bool {
	type count struct{ all, uniform int }
	flow, long, varies, terms := f.Flow(), map[*ir.Value]bool{}, map[*ir.Value]bool{}, map[*ir.Value]count{}
	for v := range f.Values() {
		l, sum := flow.Loop(v.Block), count{}
		for _, a := range v.Args {
			if l != nil && !flow.Contains(l, a.Block) && terms[a].all > maxVisibleTerms {
				long[a] = true
			}
			differs := varies[a] || a.Op == ir.GlobalID || a.Op == ir.LocalID
			varies[v] = varies[v] || differs
			switch n, ok := terms[a]; {
			case a.Op == ir.Const:
			case ok && !long[a]:
				sum = count{sum.all + n.all, sum.uniform + n.uniform}
			case differs:
				sum.all++
			default:
				sum = count{sum.all + 1, sum.uniform + 1}
			}
		}
		switch v.Op {
		case ir.Add, ir.Sub, ir.Neg, ir.Not, ir.Mul, ir.Shl, ir.Convert, ir.Elem:
			if v.Type.IsSigned() { // as offsets and lengths are; a hash's long sums are no indexes, and must stay fast
				terms[v], long[v] = count{min(sum.all, maxVisibleTerms+1), sum.uniform}, sum.uniform > maxVisibleTerms
			}
		case ir.Phi:
			varies[v] = true // it may, by an edge that comes later
		default:
		}
	}
	return long
}

// HideSum returns an optimisation barrier for one of the [LongSums].
func HideSum(ctype string) Helper {
	return helper("go_sum_"+ctype, `// A driver can take many minutes to optimise a loop that uses a long sum, unless it cannot see the terms.
$type $name($type x) { volatile $type hidden = x; return hidden; }
`, "$type", ctype)
}
