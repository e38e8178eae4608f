// Package loops describes the loops of a function: their edges, their counters and their trip counts.
package loops

import (
	"slices"

	"github.com/gokernel/gokernel/translate/internal/ir"
)

// Edges returns the block from which a loop is entered, and the latch, which goes back to its head. Both are nil
// unless there is just one of each.
func Edges(flow *ir.Flow, l *ir.Loop) (entrance, latch *ir.Block) {
	preds := l.Head.Preds
	switch {
	case len(preds) != 2:
		return nil, nil
	case flow.Contains(l, preds[0]):
		return preds[1], preds[0]
	}
	return preds[0], preds[1]
}

// Has reports whether some value in a loop passes the test, which sees them in order.
func Has(l *ir.Loop, test func(*ir.Value) bool) bool {
	return slices.ContainsFunc(l.Blocks, func(b *ir.Block) bool { return slices.ContainsFunc(b.Values, test) })
}

// Size counts the values in a loop.
func Size(l *ir.Loop) (n int) {
	for _, b := range l.Blocks {
		n += len(b.Values)
	}
	return n
}

// Unconverted returns the integer that v extends or reinterprets to 64 bits, or v.
func Unconverted(v *ir.Value) *ir.Value {
	for v.Op == ir.Convert && v.Args[0].Type.IsInt() && v.Type.Size() == 8 && v.Type.IsInt() {
		v = v.Args[0]
	}
	return v
}

// A Counter is a phi at a loop's head, and a branch that leaves the loop unless it, or it plus one, is below a limit.
//
//	head:
//		i i64 = phi entrance:0 body:next   // Phi, with its Start and Next
//		more bool = lt i n                 // n is the Limit
//		if more goto body else done        // head is the Test
type Counter struct {
	Phi, Start, Next *ir.Value
	Limit            *ir.Value // unconverted; it may change in the loop
	Test             *ir.Block
}

// Counters returns the counters of a loop that has one entrance and one latch.
func Counters(flow *ir.Flow, l *ir.Loop) (counters []Counter) {
	entrance, _ := Edges(flow, l)
	if entrance == nil {
		return nil
	}
	in := l.Head.PredIndex(entrance)
	for _, b := range l.Blocks {
		if b.Cond == nil || b.Cond.Op != ir.Lt || !b.Cond.Args[0].Type.IsInt() || flow.Contains(l, b.Succs[1]) {
			continue
		}
		i := Unconverted(b.Cond.Args[0])
		if i.Op == ir.Add && i.Args[1].Is(1) {
			i = i.Args[0]
		}
		if i.Op == ir.Phi && i.Block == l.Head {
			counters = append(counters, Counter{i, i.Args[in], i.Args[1-in], Unconverted(b.Cond.Args[1]), b})
		}
	}
	return counters
}

// Counted returns the first counter whose limit is known before the loop.
func Counted(flow *ir.Flow, l *ir.Loop) (Counter, bool) {
	for _, c := range Counters(flow, l) {
		if !flow.Contains(l, c.Limit.Block) {
			return c, true
		}
	}
	return Counter{}, false
}

// Tested returns the value that is compared with the limit, in the type of the comparison.
func (c Counter) Tested() *ir.Value { return c.Test.Cond.Args[0] }

// CountsUp reports whether every iteration adds one to the counter, and tests it in its own type. It then reaches any
// limit, so the loop ends whatever else happens in it.
func (c Counter) CountsUp(flow *ir.Flow, l *ir.Loop) bool {
	_, latch := Edges(flow, l)
	return c.Next.Increments(c.Phi) && (c.Tested() == c.Phi || c.Tested() == c.Next) && flow.Dominates(c.Test, latch)
}

// Lengths returns the lengths, known before the loop, against which it checks the counter as an index.
func (c Counter) Lengths(flow *ir.Flow, l *ir.Loop) (lengths []*ir.Value) {
	for _, b := range l.Blocks {
		for _, v := range b.Values {
			if v.Op != ir.Check || v.Args[0].Op != ir.Lt || Unconverted(v.Args[0].Args[0]) != c.Phi {
				continue
			}
			if n := Unconverted(v.Args[0].Args[1]); !flow.Contains(l, n.Block) && !slices.Contains(lengths, n) {
				lengths = append(lengths, n)
			}
		}
	}
	return lengths
}
