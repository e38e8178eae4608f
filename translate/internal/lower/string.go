package lower

import (
	"go/token"
	"go/types"
	"unicode/utf8"

	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/tuning"
)

func (l *Lowering) literal(s string) val {
	if s == "" {
		return l.blank(stringType)
	}
	o := l.literals[s]
	if o == nil {
		o = l.newConstant("text", byteType, []byte(s))
		l.literals[s] = o
	}
	return val{l.Ref(o), l.Int(0), l.Int(int64(len(s)))}
}

func (l *Lowering) stringOperator(op token.Token, x, y val) val {
	if op == token.LSS {
		return l.support("LessStrings", x, y)
	}
	if op == token.LEQ {
		return val{l.Not(l.support("LessStrings", y, x)[0])}
	}
	if first, known := constantText(x); known { // as where a wrapper of fmt adds to its caller's format
		if second, known := constantText(y); known && len(first)+len(second) <= tuning.EvaluatedText {
			return l.literal(first + second)
		}
	}
	n := l.Binary(ir.Add, x[2], y[2])
	p := l.allocate(l.object(byteType, "joined"), n, func(p val) { l.copyUp(p, x, byteType, x[2]) })
	l.copyUp(l.elem(p, x[2], byteType), y, byteType, y[2])
	return append(p, n)
}

func (l *Lowering) toString(from types.Type, v val) val {
	switch {
	case is(from, types.IsInteger):
		room := l.Int(utf8.UTFMax)
		p := l.reserve(byteType, room, "string")
		return append(p, l.support("EncodeRune", val{p[0], p[1], room, room}, val{l.Convert(ir.I64, v[0])})[0])
	case l.layout(element(from)).Size == 1:
		return append(l.snapshot(v, byteType, v[2], "string"), v[2])
	}
	room := l.Binary(ir.Mul, v[2], l.Int(utf8.UTFMax))
	p := l.reserve(byteType, room, "string")
	return append(p, l.support("EncodeRunes", val{p[0], p[1], room, room}, v)[0])
}

func (l *Lowering) fromString(e types.Type, s val) val {
	if l.layout(e).Size == 1 {
		return append(l.snapshot(s, byteType, s[2], "bytes"), s[2], s[2])
	}
	p := l.reserve(runeType, s[2], "runes")
	n := l.support("DecodeRunes", val{p[0], p[1], s[2], s[2]}, s)[0]
	return append(p, n, n)
}

// rangeString returns an iterator: the string, and a cell for the place in it.
func (l *Lowering) rangeString(s val) val { return val{s[0], s[1], s[2], l.newCell(val{l.Int(0)}).ref} }

func (l *Lowering) nextRune(iterator val) val {
	place := cell{iterator[3], []ir.Type{ir.I64}}
	i := l.get(place)[0]
	more := l.Binary(ir.Lt, i, iterator[2])
	r := l.choose(more, func() val {
		next := l.support("DecodeRune", append(l.elem(iterator, i, byteType), l.Binary(ir.Sub, iterator[2], i)))
		l.set(place, val{l.Binary(ir.Add, i, next[1])})
		return next[:1]
	}, func() val { return l.blank(runeType) })
	return val{more, i, r[0]}
}
