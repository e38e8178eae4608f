package lower

import (
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/translate/internal/ir"
)

func (l *Lowering) slice(x *ssa.Slice) val {
	s, e := l.sequence(x.X)
	low, high, limit := l.Int(0), s[2], s[3]
	room := "length"
	if _, ok := l.typeOf(x.X).Underlying().(*types.Slice); ok {
		room = "capacity"
	}
	switch a, _ := x.X.(*ssa.Alloc); {
	case a != nil && a.Comment == "makeslice" && a.Pos() == x.Pos(): // a variable of that name has a place of its own
		high = l.checkMake(l.value(x.High)[0], limit)
	case x.Max != nil:
		limit = l.checkBound(l.value(x.Max)[0], limit, "[::", "] with "+room+" ", "", "]")
		high = l.checkBound(l.value(x.High)[0], limit, "[:", ":", "]", ":]")
	case x.High != nil:
		high = l.checkBound(l.value(x.High)[0], limit, "[:", "] with "+room+" ", "", "]")
	}
	switch {
	case x.Low != nil && x.Max != nil:
		low = l.checkBound(l.value(x.Low)[0], high, "[", ":", ":]", "::]")
	case x.Low != nil:
		low = l.checkBound(l.value(x.Low)[0], high, "[", ":", "]", ":]")
	}
	v := append(l.elem(s, low, e), l.Binary(ir.Sub, high, low))
	if is(l.typeOf(x), types.IsString) {
		return v
	}
	return append(v, l.Binary(ir.Sub, limit, low))
}

func (l *Lowering) makeSlice(m *ssa.MakeSlice) val {
	room := l.Convert(ir.I64, l.value(m.Cap)[0])
	n := l.checkMake(l.value(m.Len)[0], room)
	e := element(l.typeOf(m))
	o := l.object(e, "make")
	if o.Elem > 0 { // even one that is never used, and so gets no memory
		l.check(l.Binary(ir.Le, n, l.Int(maxAllocation/o.Elem)), "make", "makeslice: len out of range")
		l.check(l.Binary(ir.Le, room, l.Int(maxAllocation/o.Elem)), "make", "makeslice: cap out of range")
	}
	p := l.allocate(o, l.stored(e, room), func(val) {})
	l.clear(p, e, room)
	return append(p, n, room)
}

// Go does not try to allocate more bytes than this.
const maxAllocation = 1 << 48

// A slice that grows on the heap gets room for this many bytes at least.
const leastGrowth = 32

func (l *Lowering) arrayPointer(t types.Type, s val) val {
	a, _ := element(t).Underlying().(*types.Array)
	l.checkConversion(a.Len(), s[2])
	return s[:2]
}

// appendTo grows a slice in private memory at most once, to the most that this append can ever need. Elsewhere it
// doubles the capacity.
func (l *Lowering) appendTo(s, more val, e types.Type) val {
	n := l.Binary(ir.Add, s[2], more[2])
	sizeless := l.layout(e).Size == 0
	if sizeless { // only then can the sum overflow
		l.check(l.Binary(ir.Le, l.Int(0), n), "append", "growslice: len out of range")
	}
	home := l.choose(l.Binary(ir.Le, n, s[3]), func() val { return val{s[0], s[1], s[3]} }, func() val {
		if sizeless {
			return append(l.reserve(e, l.Int(0), "append"), n)
		}
		o := l.object(e, "append")
		room := n
		if l.placeOf(o).where != private {
			room = l.Binary(ir.Max, l.Binary(ir.Max, n, l.Int(leastGrowth/o.Elem)), l.Binary(ir.Add, s[3], s[3]))
		}
		p := l.allocate(o, room, func(p val) { l.copyUp(p, s, e, s[2]) })
		if p[0].Op == ir.Alloc {
			room = l.Op(ir.Capacity, ir.I64, p[0])
		}
		l.clear(l.elem(p, n, e), e, l.Binary(ir.Sub, room, n))
		return append(p, room)
	})
	l.move(l.elem(home, s[2], e), more, e, more[2])
	return val{home[0], home[1], n, home[2]}
}
