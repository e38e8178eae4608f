package quirk

import "github.com/gokernel/gokernel/translate/internal/ir"

// LLVM's strength reduction tries many ways to group the terms of each sum that enters a loop. With 200 terms, as a
// long run of reslices gives, PoCL had not finished after five minutes. So a longer sum than this is hidden from it.
const maxVisibleTerms = 24

// LongSums returns the integers that are sums of many terms, and are used by a loop that they stand before.
func LongSums(f *ir.Func) map[*ir.Value]bool {
	flow, long, terms := f.Flow(), map[*ir.Value]bool{}, map[*ir.Value]int{}
	for v := range f.Values() {
		l, sum := flow.Loop(v.Block), 0
		for _, a := range v.Args {
			if l != nil && !flow.Contains(l, a.Block) && terms[a] > maxVisibleTerms {
				long[a], terms[a] = true, 1
			}
			if a.Op != ir.Const {
				sum += max(terms[a], 1)
			}
		}
		switch v.Op {
		case ir.Add, ir.Sub, ir.Neg, ir.Not, ir.Mul, ir.Shl, ir.Convert, ir.Elem:
			if v.Type.IsInt() {
				terms[v] = min(sum, maxVisibleTerms+1)
			}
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
