package lower

import (
	"fmt"
	"go/types"
	"math"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/translate/internal/ir"
)

// A channel that a library makes points to a stand-in's queue. See goroutine.go.

const noChannels = "cannot be used on a device; write results to a slice, and use them after Wait"

var channelBuiltins = map[string]string{"len": "Buffered", "cap": "Room", "close": "Close"}

// onChannel calls the stand-in for an operation on ch, whose value is the first operand.
func (l *Lowering) onChannel(name string, ch ssa.Value, does string, result types.Type, operands ...val) val {
	if l.refusesChannel(ch, does) {
		return l.unknown(result)
	}
	return l.callStandIn(name, []types.Type{element(l.typeOf(ch))}, operands...)
}

func (l *Lowering) makeChannel(m *ssa.MakeChan) val {
	if l.refusesChannel(m, "uses a channel") {
		return l.unknown(l.typeOf(m))
	}
	t, _ := types.Instantiate(nil, l.standIns().Type("Channel").Type(), []types.Type{element(l.typeOf(m))}, false) // without validation there is no error
	size := l.Convert(ir.I64, l.value(m.Size)[0])
	l.noteDetour()
	most := int64(math.MaxInt64)
	if each := l.layout(element(l.typeOf(m))).Size; each > 0 {
		most = maxAllocation / each
	}
	l.check(l.Binary(ir.And, l.Binary(ir.Le, l.Int(0), size), l.Binary(ir.Le, size, l.Int(most))), "make", "makechan: size out of range")
	p := l.zeroed(t, l.Int(1), "channel")
	l.unbuffered[p[0].Obj] = size.Is(0)
	l.callStandIn("Open", []types.Type{element(l.typeOf(m))}, p, val{size})
	return p
}

func (l *Lowering) send(s *ssa.Send) {
	const does = "sends on a channel"
	ch, last := l.value(s.Chan), l.endsGoroutine()
	if !last && l.inLibrary() {
		l.when(l.Not(l.isNil(ch)), func() {
			l.dispatch([]val{ch}, nil, func(*ir.Object) bool { return true }, func(o *ir.Object, _ []val) val {
				if l.unbuffered[o] {
					l.refuse(noWaiting, does+" with no buffer")
				}
				return nil
			})
		})
	}
	l.onChannel("Send", s.Chan, does, types.NewTuple(), ch, l.value(s.X), val{l.Bool(last)})
}

func (l *Lowering) receive(u *ssa.UnOp) val {
	const does = "receives from a channel"
	if l.inLibrary() && l.startsHungry(u) {
		l.refuse(noWaiting, does)
		return l.unknown(l.typeOf(u))
	}
	return l.onChannel("Receive", u.X, does, l.typeOf(u), l.value(u.X))[:len(l.shape(l.typeOf(u)))]
}

// refusesChannel refuses an operation on ch outside a library, and names the parameter or variable that holds it. It
// reports whether it has.
func (l *Lowering) refusesChannel(ch ssa.Value, does string) bool {
	if l.inLibrary() {
		return false
	}
	subject := "a channel"
	if name := pathOf(ch); name != "" {
		subject = fmt.Sprintf("the channel %s (%s)", name, types.TypeString(l.typeOf(ch), (*types.Package).Name))
	}
	l.refuse(subject+" "+noChannels, does)
	return true
}

// pathOf spells a value that is a part of a named variable, such as "job.done", or returns "".
func pathOf(v ssa.Value) string {
	part := func(whole ssa.Value, suffix string) string {
		if name := pathOf(whole); name != "" {
			return name + suffix
		}
		return ""
	}
	field := func(t types.Type, i int) string {
		if s, ok := t.Underlying().(*types.Struct); ok {
			return "." + s.Field(i).Name()
		}
		return ""
	}
	switch v := v.(type) {
	case *ssa.Parameter, *ssa.FreeVar, *ssa.Global:
		return v.Name()
	case *ssa.Alloc:
		for _, p := range v.Parent().Params {
			if p.Pos() == v.Pos() {
				return p.Name()
			}
		}
	case *ssa.UnOp:
		return pathOf(v.X)
	case *ssa.ChangeType:
		return pathOf(v.X)
	case *ssa.Field:
		return part(v.X, field(v.X.Type(), v.Field))
	case *ssa.FieldAddr:
		return part(v.X, field(element(v.X.Type()), v.Field))
	case *ssa.Index:
		return part(v.X, "[]")
	case *ssa.IndexAddr:
		return part(v.X, "[]")
	}
	return ""
}
