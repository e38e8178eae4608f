package pass

import (
	"slices"

	"github.com/gokernel/gokernel/translate/internal/ir"
)

// A larger loop spends too little of its time on checks to be worth a copy.
const maxVersioned = 300

// VersionLoops copies each counted loop whose bounds the guard cannot know, as a sparse matrix's rows have. Each item
// tests its own bounds once, and takes the copy if they are in range. The copy still has its checks: it is for the
// range analysis to drop them, from that test.
func VersionLoops(f *ir.Func) (changed bool) {
	flow, r := f.Flow(), newRepair(f)
	for _, l := range flow.Loops {
		from, size := entrance(flow, l), 0
		for _, b := range l.Blocks {
			size += len(b.Values)
		}
		if from == nil || l.Inner || size > maxVersioned || loopHas(l, isBarrier) {
			continue
		}
		counter, end := counted(flow, l)
		if counter == nil {
			continue
		}
		if lengths, late := indexed(flow, l, counter), gather(flow, l, counter); lengths != nil || late != nil {
			version(f, r, l, from, counter, end, lengths, late)
			changed = true
		}
	}
	if changed {
		r.finish()
	}
	return changed
}

func unconverted(v *ir.Value) *ir.Value {
	for v.Op == ir.Convert && v.Args[0].Type.IsInt() && v.Type.Size() == 8 && v.Type.IsInt() {
		v = v.Args[0]
	}
	return v
}

// counted returns i and n of `for i < n`, or of the same test at the end of a turn.
func counted(flow *ir.Flow, l *ir.Loop) (counter, end *ir.Value) {
	for _, b := range l.Blocks {
		if c := b.Cond; c != nil && c.Op == ir.Lt && c.Args[0].Type.IsInt() && !flow.Contains(l, b.Succs[1]) {
			i, n := unconverted(c.Args[0]), unconverted(c.Args[1])
			if i.Op == ir.Add && i.Args[1].Is(1) {
				i = i.Args[0]
			}
			if i.Op == ir.Phi && i.Block == l.Head && !flow.Contains(l, n.Block) {
				return i, n
			}
		}
	}
	return nil, nil
}

// indexed returns the lengths against which the loop checks its counter.
func indexed(flow *ir.Flow, l *ir.Loop, counter *ir.Value) (lengths []*ir.Value) {
	loopHas(l, func(v *ir.Value) bool {
		if v.Op == ir.Check && v.Args[0].Op == ir.Lt && unconverted(v.Args[0].Args[0]) == counter {
			if n := unconverted(v.Args[0].Args[1]); !flow.Contains(l, n.Block) && !slices.Contains(lengths, n) {
				lengths = append(lengths, n)
			}
		}
		return false
	})
	return lengths
}

func version(f *ir.Func, r repair, l *ir.Loop, from *ir.Block, counter, end *ir.Value, lengths []*ir.Value, late *ir.Value) {
	in := l.Head.PredIndex(from)
	b := &ir.Builder{Func: f, Block: f.SplitEdge(from, l.Head), Pos: counter.Pos}
	ok := b.Binary(ir.Le, b.Int(0), b.Convert(ir.I64, counter.Args[in]))
	for _, n := range lengths {
		ok = b.Binary(ir.And, ok, b.Binary(ir.Le, b.Convert(ir.I64, end), b.Convert(ir.I64, n)))
	}
	if late != nil {
		ok = b.Binary(ir.And, ok, b.Binary(ir.Lt, b.Int(0), b.Convert(ir.I64, unconverted(late.Args[0].Args[1]))))
	}
	c := copyLoop(f, r, l)
	b.Block.Cond, b.Block.Succs = ok, []*ir.Block{c.Blocks[l.Head], l.Head}
	if late != nil {
		postpone(f, l, c, c.Of(late), in)
	}
}
