package lower

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/layout"
)

// A view is (*U)(unsafe.Pointer(p)), where its function only reads and writes through it, and each word that it touches
// is a word of *p: a bit cast, or a slice's or string's header. The memory is accessed in its own types, and the values
// are converted.

// viewAccess returns the view through which an address leads, or nil, and the offset in it.
func (l *Lowering) viewAccess(address ssa.Value) (view *ssa.Convert, at int64) {
	switch a := address.(type) {
	case *ssa.FieldAddr:
		if view, at = l.viewAccess(a.X); view != nil {
			return view, at + l.layout(element(l.typeOf(a.X))).Fields[a.Field]
		}
	case *ssa.Convert:
		if l.isView(a) {
			return a, 0
		}
	}
	return nil, 0
}

// viewed returns the pointer that a view is of, and what it points to.
func (l *Lowering) viewed(view *ssa.Convert) (ssa.Value, types.Type) {
	p := l.typedSource(view.X)
	return p, element(l.typeOf(p))
}

// wordAt returns the number of t's scalar at an offset, or -1.
func (l *Lowering) wordAt(t types.Type, at int64) int {
	return slices.IndexFunc(l.layout(t).Scalars, func(s layout.Scalar) bool { return s.Offset == at })
}

func (l *Lowering) isView(c *ssa.Convert) bool {
	if !isPointer(l.typeOf(c)) || l.typedSource(c.X) == nil {
		return false
	}
	_, t := l.viewed(c)
	return !l.layout(t).Items && !l.sameLayout(t, element(l.typeOf(c))) && l.onlyAccessed(c, t, 0)
}

// onlyAccessed reports whether all uses of an address, which lies at an offset in a t, fit a view.
func (l *Lowering) onlyAccessed(address ssa.Value, t types.Type, at int64) bool {
	part := l.layout(element(l.typeOf(address)))
	misfit := part.Big || part.Items || slices.ContainsFunc(part.Scalars, func(s layout.Scalar) bool {
		i := l.wordAt(t, at+s.Offset)
		return i < 0 || !convertible(l.layout(t).Scalars[i], s)
	})
	return !slices.ContainsFunc(*address.Referrers(), func(use ssa.Instruction) bool {
		switch use := use.(type) {
		case *ssa.FieldAddr:
			return !l.onlyAccessed(use, t, at+part.Fields[use.Field])
		case *ssa.UnOp:
			return misfit
		case *ssa.Store:
			return misfit || use.Val == address
		}
		return true
	})
}

func convertible(from, to layout.Scalar) bool {
	followed := func(s layout.Scalar) bool {
		if s.Type != ir.Ptr {
			return s.Type == ir.U64 && s.Header == nil
		}
		switch s.Header.Go.Underlying().(type) {
		case *types.Pointer, *types.Slice, *types.Basic:
			return true
		}
		return false
	}
	if from.Type == ir.Ptr || to.Type == ir.Ptr {
		return followed(from) && followed(to)
	}
	return from.Type.Size() == to.Type.Size() && (to.Type != ir.Bool || from.Type == ir.Bool)
}

// words returns each scalar of v, which is a t.
func (l *Lowering) words(t types.Type, v val) (words []val) {
	for _, s := range l.layout(t).Scalars {
		n := 1
		if s.Type == ir.Ptr {
			n++
		}
		words, v = append(words, v[:n:n]), v[n:]
	}
	return words
}

// countOf returns how many elements the pointer words[0] leads to, where header is its type.
func (l *Lowering) countOf(header types.Type, words []val) *ir.Value {
	if isPointer(header) {
		return l.Int(1)
	}
	return words[len(l.layout(header).Scalars)-1][0]
}

// loadView lowers a load through a view.
func (l *Lowering) loadView(load *ssa.UnOp, view *ssa.Convert, at int64) val {
	p, t := l.viewed(view)
	l.pointer(load.X)
	from, scalars := l.words(t, l.load(l.value(p), t)), l.layout(l.typeOf(load)).Scalars
	to := make([]val, len(scalars))
	for k, s := range slices.Backward(scalars) { // a pointer is checked against the lengths that follow it
		i := l.wordAt(t, at+s.Offset)
		source := l.layout(t).Scalars[i]
		var u untyped
		switch {
		case source.Type == ir.Ptr:
			u = l.untypedWord(source.Header.Go, from[i:])
		case s.Type == ir.Ptr:
			u.value = l.fromAddress(storedAddress(p, l.fieldAt(t, source.Offset), load), from[i][0])
		default:
			to[k] = val{l.bitsAs(s.Type, from[i][0])}
			continue
		}
		if slice, ok := l.typeOf(load).Underlying().(*types.Slice); ok && k == 0 && u.span != nil && !u.span.open && onlyIndexed(load, false) {
			l.clampLengths(to[1:], u.span, slice.Elem())
		}
		if s.Type == ir.Ptr {
			to[k] = l.typedWord(u, s.Header.Go, to[k:])
		} else if to[k] = l.uintptrOf(l.pointerOf(u)); len(scalars) == 1 {
			l.unsafe.headerData[frameValue{l.frame, load}] = u
		}
	}
	return slices.Concat(to...)
}

// clampLengths serves code that takes a slice of bytes for one of words, and leaves its length and capacity too large. It
// cuts those to the span, so that only an access beyond that faults.
func (l *Lowering) clampLengths(lengths []val, s *span, elem types.Type) {
	if size := l.layout(elem).Size; size > l.layout(s.elem).Size {
		room := l.Binary(ir.Div, s.size, l.Int(size))
		for i, n := range lengths {
			lengths[i] = val{l.Binary(ir.Min, n[0], room)}
		}
	}
}

// onlyIndexed reports whether nothing sees a slice's capacity, nor its length unless the source has given that.
func onlyIndexed(slice ssa.Value, given bool) bool {
	return !slices.ContainsFunc(*slice.Referrers(), func(use ssa.Instruction) bool {
		if part, ok := use.(*ssa.Slice); ok {
			return !onlyIndexed(part, given || part.High != nil)
		}
		_, indexed := use.(*ssa.IndexAddr)
		return !indexed && (!given || !isBuiltin(use, "len"))
	})
}

func (l *Lowering) bitsAs(t ir.Type, x *ir.Value) *ir.Value {
	switch {
	case x.Type == t:
		return x
	case x.Type == ir.Bool:
		return l.Select(x, l.Const(t, 1), l.Const(t, 0))
	case t == ir.Bool:
		return l.Binary(ir.Ne, x, l.Const(x.Type, 0))
	case t.IsInt() && x.Type.IsInt():
		return l.Convert(t, x)
	}
	return l.Op(ir.Bitcast, t, x)
}

// untypedWord returns the pointer words[0], where header is its type.
func (l *Lowering) untypedWord(header types.Type, words []val) untyped {
	if isUnsafePointer(header) {
		return untyped{value: words[0]}
	}
	s := l.spanOfElements(words[0], element(header), l.countOf(header, words))
	s.open = isPointer(header)
	return untyped{span: &s}
}

// typedWord returns u as the pointer in a header of that type, whose other words follow words[0].
func (l *Lowering) typedWord(u untyped, header types.Type, words []val) val {
	if isUnsafePointer(header) {
		return l.handle(u)
	}
	n := l.countOf(header, words)
	p := l.cast(u, element(header), n)
	if !isPointer(header) {
		l.check(l.Binary(ir.And, l.Binary(ir.Le, l.Convert(ir.U64, words[1][0]), l.Convert(ir.U64, n)),
			l.Binary(ir.Or, l.Not(l.isNil(p)), l.Binary(ir.Eq, n, l.Int(0)))), "unsafe", "a header's length leads outside its object")
	}
	return p
}

// fieldAt returns the number of t's field at an offset, or -1.
func (l *Lowering) fieldAt(t types.Type, at int64) int { return slices.Index(l.layout(t).Fields, at) }

// storedAddress returns a value that is stored in a field of the variable p before use runs, or nil.
func storedAddress(p ssa.Value, field int, use ssa.Instruction) ssa.Value {
	if p.Referrers() == nil {
		return nil
	}
	for _, instr := range *p.Referrers() {
		var stores []ssa.Instruction
		if at, ok := instr.(*ssa.FieldAddr); ok && at.Field == field {
			stores = *at.Referrers()
		} else if whole, ok := instr.(*ssa.Store); ok && whole.Addr == p && precedes(whole, use) {
			if literal, ok := whole.Val.(*ssa.UnOp); ok && literal.X != p {
				return storedAddress(literal.X, field, literal)
			}
		}
		for _, instr := range stores {
			if store, ok := instr.(*ssa.Store); ok && precedes(store, use) {
				return store.Val
			}
		}
	}
	return nil
}

// precedes reports whether a runs before b on every path.
func precedes(a, b ssa.Instruction) bool {
	if a.Block() != b.Block() {
		return a.Block().Dominates(b.Block())
	}
	return slices.Index(a.Block().Instrs, a) < slices.Index(a.Block().Instrs, b)
}

// storeView lowers a store through a view.
func (l *Lowering) storeView(store *ssa.Store, view *ssa.Convert, at int64) {
	p, t := l.viewed(view)
	l.pointer(store.Addr)
	part := element(l.typeOf(store.Addr))
	scalars, header := l.layout(part).Scalars, false
	for k, word := range l.words(part, l.value(store.Val)) {
		target := l.layout(t).Scalars[l.wordAt(t, at+scalars[k].Offset)]
		header = header || target.Header != nil || scalars[k].Type == ir.Ptr
		if target.Type != ir.Ptr && scalars[k].Type != ir.Ptr {
			l.storeScalar(l.value(p), target, l.bitsAs(target.Type, word[0]))
		}
	}
	if header {
		l.finishHeader(store, view)
	}
}

// finishHeader serves code that fills in a slice or string field by field. The pointer is stored at the last of those
// stores, when there are lengths to check it against.
func (l *Lowering) finishHeader(store *ssa.Store, view *ssa.Convert) {
	p, t := l.viewed(view)
	var data, last *ssa.Store
	interrupted := false
	for _, instr := range store.Block().Instrs {
		if s, ok := instr.(*ssa.Store); ok {
			if through, at := l.viewAccess(s.Addr); through == view {
				if last = s; interrupted {
					data = nil
					break
				} else if at == 0 {
					data = s
				}
				continue
			}
		}
		interrupted = interrupted || last != nil && !l.ignores(instr, view)
	}
	if _, slice := t.Underlying().(*types.Slice); data == nil || !slice && !is(t, types.IsString) || len(l.layout(l.typeOf(data.Val)).Scalars) != 1 {
		l.refuse("a device cannot write a pointer or a length through an unsafe.Pointer like this; use unsafe.Slice or unsafe.String",
			"writes a "+runtimeName(t)+" as a "+runtimeName(element(l.typeOf(view))))
		return
	}
	if store != last {
		return
	}
	var u untyped
	if v := l.value(data.Val); len(v) == 1 {
		u.value = l.fromAddress(data.Val, v[0])
	} else {
		u = l.untypedWord(l.typeOf(data.Val), []val{v})
	}
	pointer := l.typedWord(u, t, l.words(t, l.load(l.value(p), t)))
	l.storeScalar(l.value(p), l.layout(t).Scalars[0], l.Op(ir.Pack, ir.Ptr, pointer...))
}

// ignores reports whether an instruction cannot see the pointer in the header that a view is filling in.
func (l *Lowering) ignores(instr ssa.Instruction, view *ssa.Convert) bool {
	switch instr := instr.(type) {
	case *ssa.UnOp:
		if instr.Op != token.MUL {
			return true
		}
		through, at := l.viewAccess(instr.X)
		if through == view {
			return at > 0
		} else if through != nil {
			return l.distinct(l.typedSource(through.X), view)
		}
		return l.plain(l.typeOf(instr)) || l.distinct(instr.X, view)
	case *ssa.FieldAddr, *ssa.Field, *ssa.IndexAddr, *ssa.BinOp, *ssa.Convert, *ssa.ChangeType:
		return true
	}
	return isBuiltin(instr, "len", "cap", "SliceData", "StringData")
}

// distinct reports whether p is another variable than the one that a view is of.
func (l *Lowering) distinct(p ssa.Value, view *ssa.Convert) bool {
	other, _ := l.viewed(view)
	_, variable := p.(*ssa.Alloc)
	_, otherVariable := other.(*ssa.Alloc)
	return variable && otherVariable && p != other
}
