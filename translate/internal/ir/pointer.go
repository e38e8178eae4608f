package ir

import (
	"encoding/binary"
	"slices"
	"unicode/utf8"

	"github.com/gokernel/gokernel/internal/format"
)

// simplifyMemory holds the rules for offsets, pointers and accesses.
func (b *Builder) simplifyMemory(v *Value) *Value {
	x := v.Args[0]
	switch v.Op {
	case Elem:
		return b.simplifyElem(v, x, v.Args[1])
	case Pack:
		if y := v.Args[1]; x.Op == RefOf && y.Op == OffsetOf && x.Args[0] == y.Args[0] {
			return x.Args[0]
		}
	case RefOf, OffsetOf:
		if x.Op == Pack {
			return x.Args[v.Op-RefOf]
		}
	case Address:
		if x.Is(0) {
			return b.Const(U64, 0)
		}
	case Only:
		if filter, _ := v.Aux.(*Filter); x.Object() != nil && !filter.Accepts(x.Object()) {
			return b.Ref(nil) // no item comes here, and what follows must not seem to touch x
		} else if x.Object() != nil || x.Is(0) {
			return x
		}
	default:
		v.Args[0] = notNil(x)
		if o := v.Args[0].Object(); v.Op.IsLoad() && o != nil && o.Space == Constant && v.Args[1].Op == Const {
			return b.loadConstant(v.Type, o, v.Args[1].Int)
		}
	}
	return nil
}

// notNil returns ref, given that it is not nil. Every access is behind a check that rules nil out.
func notNil(ref *Value) *Value {
	if ref.Op == Select && ref.Args[2].Is(0) {
		return ref.Args[1]
	}
	return ref
}

// simplifyElem keeps the constant part of an offset outermost, where the next constant can join it.
func (b *Builder) simplifyElem(v, base, index *Value) *Value {
	displaced := base.Op == Elem && base.Args[1].Op == Const
	switch {
	case v.Int == 0 || index.Is(0):
		return base
	case index.Op == Const && base.Op == Const:
		return b.Int(base.Int + index.Int*v.Int)
	case index.Op == Const && displaced:
		return b.Field(base.Args[0], base.Args[1].Int*base.Int+index.Int*v.Int)
	case index.Op == Const && (v.Int != 1 || index.Type != I64):
		return b.Field(base, index.Int*v.Int)
	case index.Op == Const:
	case displaced:
		return b.Field(b.Elem(base.Args[0], index, v.Int), base.Args[1].Int*base.Int)
	case base.Op == Const && base.Int != 0:
		return b.Field(b.Elem(b.Int(0), index, v.Int), base.Int)
	case index.Op == Convert && index.Args[0].Type.IsInt() && (index.Type.Size() == 8 || index.Type.Holds(index.Args[0].Type)):
		return b.Elem(base, index.Args[0], v.Int)
	case index.Op == Add && index.Args[1].Op == Const && (index.Type.Size() == 8 || index.NoWrap):
		return b.Field(b.Elem(base, index.Args[0], v.Int), index.Args[1].Int*v.Int)
	}
	return nil
}

func (b *Builder) loadConstant(t Type, o *Object, at int64) *Value {
	if at < 0 || at > int64(len(o.Data))-t.Size() {
		return nil
	}
	var word [8]byte
	copy(word[:], o.Data[at:at+t.Size()])
	n := int64(binary.LittleEndian.Uint64(word[:]))
	if t == Ptr {
		return b.Op(Pack, Ptr, b.Ref(o.Refs[at]), b.Int(n))
	}
	return b.Const(t, n)
}

func (b *Builder) compareRefs(op Op, x, y *Value) *Value {
	known := func(v *Value) bool { return v.Object() != nil || v.Is(0) }
	if known(x) && known(y) {
		return b.Bool((x.Object() == y.Object()) == (op == Eq))
	}
	if y.Is(0) && x.Op == Snapshot {
		return b.Bool(op == Ne)
	}
	return nil
}

func (b *Builder) compareAddresses(op Op, x, y *Value) *Value {
	switch {
	case y.Is(0) && (op == Eq || op == Ne):
		return b.Binary(op, x.Args[0], b.Ref(nil))
	case y.Op != Address:
	case x.Args[0] == y.Args[0]:
		return b.Binary(op, x.Args[1], y.Args[1])
	case (op == Eq || op == Ne) && x.Args[0].Op == Select && y.Args[0].Op == Select: // both may be nil
	case op != Eq && op != Ne && x.Aux == AsNumber && (x.Args[0].Op == Select || y.Args[0].Op == Select): // nil is the least
	default:
		// Global memory has the lowest addresses, and other objects follow in the order of their IDs.
		p, q := notNil(x.Args[0]).Object(), notNil(y.Args[0]).Object()
		if p != nil && q != nil && p != q && (p.Space != Global || q.Space != Global) {
			equality := op == Eq || op == Ne
			if equality && (p.HasOriginal && q.Space == Global || q.HasOriginal && p.Space == Global) ||
				!equality && x.Aux == AsNumber && (p.HasOriginal || q.HasOriginal) {
				return nil
			}
			return b.Bool(compare(op, p.Space == Global || q.Space != Global && p.ID < q.ID, false))
		}
	}
	return nil
}

// foldMessage moves a constant string from a site's values into its text.
func (b *Builder) foldMessage(v *Value) {
	site, ok := v.Aux.(*Site)
	if !ok {
		return
	}
	at := 0
	if v.Op == Check {
		at++
	}
	for i, part := range site.Parts {
		if part.Kind == format.String {
			if text, ok := ConstantString(v.Args[at], v.Args[at+1], v.Args[at+2]); ok && utf8.ValidString(text) {
				parts := slices.Clone(site.Parts)
				parts[i] = format.Part{Text: part.Show(text)}
				v.Aux, v.Args = &Site{What: site.What, Parts: parts}, slices.Delete(v.Args, at, at+3)
				b.foldMessage(v)
				return
			}
		}
		at += Values(part.Kind)
	}
}

// ConstantString returns a string's text, if that is known.
func ConstantString(ref, offset, length *Value) (string, bool) {
	if length.Is(0) {
		return "", true
	}
	o := ref.Object()
	if o == nil || o.Space != Constant || offset.Op != Const || length.Op != Const ||
		min(offset.Int, length.Int) < 0 || length.Int > int64(len(o.Data))-offset.Int {
		return "", false
	}
	return string(o.Data[offset.Int:][:length.Int]), true
}
