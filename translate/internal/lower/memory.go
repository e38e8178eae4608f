package lower

import (
	"go/types"

	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/layout"
)

// Memory is only ever read and written in the types that Go gave it, one scalar at a time. So the passes can tell
// accesses to private memory apart by type. Arguments may be views of one memory, whatever their types.

// field returns the pointer n bytes after p.
func (l *Lowering) field(p val, n int64) val { return val{p[0], l.Field(p[1], n)} }

// elem returns the pointer to p's element number i.
func (l *Lowering) elem(p val, i *ir.Value, t types.Type) val {
	return val{p[0], l.Elem(p[1], i, l.layout(t).Size)}
}

func (l *Lowering) load(p val, t types.Type) (v val) {
	y := l.layout(t)
	if y.Big {
		return l.snapshot(p, t, l.Int(1), "copy")
	}
	for _, s := range y.Scalars {
		load := ir.Value{Op: ir.Load, Type: s.Type, Args: l.field(p, s.Offset)}
		if s.Header != nil {
			load.Op, load.Aux = ir.LoadHeader, s.Header
		}
		if x := l.Emit(load); s.Type == ir.Ptr {
			v = append(v, l.Op(ir.RefOf, ir.Ref, x), l.Op(ir.OffsetOf, ir.I64, x))
		} else {
			v = append(v, x)
		}
	}
	return v
}

func (l *Lowering) store(p val, t types.Type, v val) {
	y := l.layout(t)
	if y.Big {
		l.copyOne(p, v, t)
		return
	}
	for _, s := range y.Scalars {
		x := v[0]
		if s.Type == ir.Ptr {
			x, v = l.Op(ir.Pack, ir.Ptr, v[0], v[1]), v[1:]
		}
		v = v[1:]
		l.storeScalar(p, s, x)
	}
}

// storeScalar stores x as one scalar of the value at p.
func (l *Lowering) storeScalar(p val, s layout.Scalar, x *ir.Value) {
	store := ir.Value{Op: ir.Store, Args: append(l.field(p, s.Offset), x)}
	if s.Header != nil {
		store.Aux = s.Header
	}
	l.Emit(store)
}

// pieces visits the parts of a t that are not big. A part's place is a function of the whole's.
func (l *Lowering) pieces(t types.Type, place func(val) val, visit func(types.Type, func(val) val)) {
	y := l.layout(t)
	if !y.Big {
		visit(t, place)
		return
	}
	if l.NumValues() > MaxWork {
		l.refuse(tooLarge+"; use a pointer, or an array in place of the fields", "copies a value of very many fields")
		return
	}
	switch u := t.Underlying().(type) {
	case *types.Struct:
		for i, at := range y.Fields {
			l.pieces(u.Field(i).Type(), func(p val) val { return l.field(place(p), at) }, visit)
		}
	case *types.Array:
		l.repeat(l.Int(u.Len()), func(i *ir.Value) {
			l.pieces(u.Elem(), func(p val) val { return l.elem(place(p), i, u.Elem()) }, visit)
		})
	}
}

func whole(p val) val { return p }

func (l *Lowering) copyOne(dst, src val, t types.Type) {
	l.pieces(t, whole, func(t types.Type, at func(val) val) { l.store(at(dst), t, l.load(at(src), t)) })
}

// stored returns how many of n elements take up memory. Those of size zero take none, and may be as many as an int
// can count.
func (l *Lowering) stored(t types.Type, n *ir.Value) *ir.Value {
	if l.layout(t).Size == 0 {
		return l.Int(0)
	}
	return n
}

// copyUp copies n elements, first to last.
func (l *Lowering) copyUp(dst, src val, t types.Type, n *ir.Value) {
	l.repeat(l.stored(t, n), func(i *ir.Value) { l.copyOne(l.elem(dst, i, t), l.elem(src, i, t), t) })
}

// move copies n elements between ranges that may overlap.
func (l *Lowering) move(dst, src val, t types.Type, n *ir.Value) {
	down := l.Binary(ir.Lt, l.address(src), l.address(dst))
	l.repeat(l.stored(t, n), func(i *ir.Value) {
		i = l.Select(down, l.Binary(ir.Sub, l.Binary(ir.Sub, n, l.Int(1)), i), i)
		l.copyOne(l.elem(dst, i, t), l.elem(src, i, t), t)
	})
}

func (l *Lowering) address(p val) *ir.Value { return l.Op(ir.Address, ir.U64, p[0], p[1]) }

// clear zeroes n elements.
func (l *Lowering) clear(p val, t types.Type, n *ir.Value) {
	l.repeat(l.stored(t, n), func(i *ir.Value) {
		l.pieces(t, whole, func(part types.Type, at func(val) val) { l.store(at(l.elem(p, i, t)), part, l.blank(part)) })
	})
}

// A cell is a variable of the lowering's own. The passes turn it into phis.
type cell struct {
	ref   *ir.Value
	shape []ir.Type
}

func (l *Lowering) newCell(v val) cell {
	o := l.NewObject(ir.Object{Name: "cell", Elem: 8, Count: int64(len(v))})
	c := cell{ref: l.Emit(ir.Value{Op: ir.Alloc, Type: ir.Ref, Obj: o, Args: val{l.Int(o.Count)}})}
	for _, x := range v {
		c.shape = append(c.shape, x.Type)
	}
	l.set(c, v)
	return c
}

func (l *Lowering) set(c cell, v val) {
	for i, x := range v {
		if x.Type == ir.Ref {
			x = l.Op(ir.Pack, ir.Ptr, x, l.Int(0))
		}
		l.Op(ir.Store, ir.Void, c.ref, l.Int(int64(8*i)), x)
	}
}

func (l *Lowering) get(c cell) (v val) {
	for i, t := range c.shape {
		if t == ir.Ref {
			v = append(v, l.Op(ir.RefOf, t, l.Op(ir.Load, ir.Ptr, c.ref, l.Int(int64(8*i)))))
		} else {
			v = append(v, l.Op(ir.Load, t, c.ref, l.Int(int64(8*i))))
		}
	}
	return v
}
