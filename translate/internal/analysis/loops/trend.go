package loops

import "github.com/gokernel/gokernel/translate/internal/ir"

// A Trend is the way that an integer goes from one iteration of a loop to the next, but for wrapping.
type Trend uint8

// An integer that rises or falls does so by a constant.
const (
	Unknown Trend = iota
	Constant
	Rising
	Falling
)

// Plus returns the trend of a sum.
func (t Trend) Plus(u Trend) Trend {
	switch {
	case t == Constant:
		return u
	case u == Constant || u == t:
		return t
	}
	return Unknown
}

// Reversed returns the trend of a negation.
func (t Trend) Reversed() Trend {
	return [...]Trend{Unknown: Unknown, Constant: Constant, Rising: Falling, Falling: Rising}[t]
}

// maxDepth keeps the search short in a long chain of sums.
const maxDepth = 6

// TrendOf returns the trend of v in l.
func TrendOf(flow *ir.Flow, l *ir.Loop, v *ir.Value) Trend { return trend(flow, l, v, maxDepth) }

func trend(flow *ir.Flow, l *ir.Loop, v *ir.Value, depth int) Trend {
	arg := func(i int) Trend { return trend(flow, l, v.Args[i], depth-1) }
	switch {
	case !flow.Contains(l, v.Block):
		return Constant
	case depth == 0:
		return Unknown
	case v.Op == ir.Phi && v.Block == l.Head:
		if _, latch := Edges(flow, l); latch != nil {
			return stepped(v, v.Args[l.Head.PredIndex(latch)])
		}
	case v.Op == ir.Add:
		return arg(0).Plus(arg(1))
	case v.Op == ir.Sub:
		return arg(0).Plus(arg(1).Reversed())
	case v.Op == ir.Convert && v.Args[0].Type.IsInt() && v.Args[0].Type.Size() <= v.Type.Size():
		return arg(0)
	case v.Op.IsPure():
		for i := range v.Args {
			if arg(i) != Constant {
				return Unknown
			}
		}
		return Constant
	}
	return Unknown
}

// stepped returns the trend of a phi that becomes next.
func stepped(phi, next *ir.Value) Trend {
	var step int64
	for ; next != phi; next = next.Args[0] {
		switch {
		case next.Op == ir.Add && next.Args[1].Op == ir.Const:
			step += next.Args[1].Int
		case next.Op == ir.Sub && next.Args[1].Op == ir.Const:
			step -= next.Args[1].Int
		default:
			return Unknown
		}
	}
	// Adding 255 to a byte takes one away.
	switch step <<= 64 - 8*phi.Type.Size(); {
	case step > 0:
		return Rising
	case step < 0:
		return Falling
	}
	return Constant
}
