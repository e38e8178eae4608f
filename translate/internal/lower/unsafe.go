package lower

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/translate/internal/ir"
)

// An unsafe.Pointer names a handle, as a function value names a closure. The handle holds the start and the size of the
// memory that the pointer was taken from, and the pointer's offset counts from that start. Converting it back checks
// it against those, so every other pointer is in bounds, and leads to memory of its type or to memory that is exposed.

// A span is a place within the memory of a variable, or of a slice's elements.
type span struct {
	origin
	start    val
	at, size *ir.Value // in bytes
	notNil   bool
}

// An origin is what is known of a span at generation.
type origin struct {
	elem types.Type
	open bool // it is one element, and the memory may go on, since the pointer came from elsewhere
}

// An untyped is an unsafe.Pointer: its span if that is at hand, or else its value.
type untyped struct {
	span  *span
	value val
}

var handleType = types.NewStruct([]*types.Var{
	types.NewField(token.NoPos, nil, "Start", types.NewPointer(byteType), false),
	types.NewField(token.NoPos, nil, "Size", types.Typ[types.Int], false),
}, nil)

func isUnsafePointer(t types.Type) bool {
	return types.Identical(t.Underlying(), types.Typ[types.UnsafePointer])
}

func isPointer(t types.Type) bool {
	_, ok := t.Underlying().(*types.Pointer)
	return ok
}

// plain reports whether a t is only numbers and bools.
func (l *Lowering) plain(t types.Type) bool { return !l.layout(t).Pointers && !l.layout(t).Items }

// spanOfElements returns the span of the n elements that start at p.
func (l *Lowering) spanOfElements(p val, elem types.Type, n *ir.Value) span {
	return span{origin: origin{elem: elem}, start: p[:2:2], at: l.Int(0), size: l.Binary(ir.Mul, n, l.Int(l.layout(elem).Size))}
}

// spanOf returns the most memory that the source shows a pointer to lie in.
func (l *Lowering) spanOf(p ssa.Value) span {
	t := element(l.typeOf(p))
	s := l.spanOfElements(l.value(p), t, l.Int(1))
	_, array := t.Underlying().(*types.Array)
	switch p := p.(type) {
	case *ssa.Alloc, *ssa.Global:
		return s
	case *ssa.IndexAddr:
		if isPointer(l.typeOf(p.X)) {
			s = l.spanOf(p.X)
			s.open = false
		} else {
			s = l.spanOfElements(l.value(p.X), t, l.value(p.X)[3])
		}
		s.at = l.Elem(s.at, l.Convert(ir.I64, l.value(p.Index)[0]), l.layout(t).Size)
		s.notNil = true
		return s
	case *ssa.FieldAddr:
		// Numbers can be seen as others only apart from the pointers beside them.
		if outer := l.spanOf(p.X); l.plain(outer.elem) || !l.plain(t) {
			outer.at = l.Field(outer.at, l.layout(element(l.typeOf(p.X))).Fields[p.Field])
			outer.notNil = true
			return outer
		}
	case *ssa.Call:
		if isBuiltin(p, "SliceData", "StringData") {
			v := l.value(p.Call.Args[0])
			return l.spanOfElements(v, t, v[len(v)-1])
		}
	}
	s.open = !array
	return s
}

func isBuiltin(instr ssa.Instruction, names ...string) bool {
	call, ok := instr.(*ssa.Call)
	if !ok {
		return false
	}
	builtin, ok := call.Call.Value.(*ssa.Builtin)
	return ok && slices.Contains(names, builtin.Name())
}

// typedSource returns the pointer that was converted to the unsafe.Pointer u, or nil.
func (l *Lowering) typedSource(u ssa.Value) ssa.Value {
	if call, ok := u.(*ssa.Call); ok && call.Call.Value.String() == noEscape {
		u = call.Call.Args[0]
	}
	if c, ok := u.(*ssa.Convert); ok && isPointer(l.typeOf(c.X)) {
		return c.X
	}
	return nil
}

func (l *Lowering) untypedOf(u ssa.Value) untyped {
	if p := l.typedSource(u); p != nil {
		s := l.spanOf(p)
		return untyped{span: &s}
	}
	return untyped{value: l.value(u)}
}

// handle returns u as a value.
func (l *Lowering) handle(u untyped) val {
	if u.span == nil {
		return u.value
	}
	o := l.object(handleType, "handle")
	l.unsafe.origins[o] = u.span.origin
	h := l.allocate(o, l.Int(1), func(val) {})
	l.store(h, handleType, append(u.span.start, u.span.size))
	if !h[1].Is(0) {
		l.refuse("a device cannot keep several unsafe.Pointers that one conversion made, in a loop or by recursion; keep the pointers with their type",
			"converts a pointer to an unsafe.Pointer")
	}
	if !u.span.notNil {
		h[0] = l.Select(l.isNil(u.span.start), l.Ref(nil), h[0])
	}
	return val{h[0], u.span.at}
}

// open lowers code for the span of u, which is nil if u is. The code gets x, and may use no other IR value.
func (l *Lowering) open(u untyped, x *ir.Value, results []ir.Type, lower func(s *span, x *ir.Value) val) val {
	if u.span != nil {
		return lower(u.span, x)
	}
	return l.choose(l.isNil(u.value), func() val { return lower(nil, x) }, func() val {
		accepts := func(o *ir.Object) bool { return o.Space != ir.Tag }
		return l.dispatch([]val{u.value, {x}}, results, accepts, func(target *ir.Object, operands []val) val {
			h := l.only(val{operands[0][0], l.Int(0)}, func(o *ir.Object) bool { return o == target })
			s := span{origin{elem: target.Go}, h, operands[0][1], l.Int(target.Size()), true}
			if o, ok := l.unsafe.origins[target]; ok {
				v := l.load(h, handleType)
				s.origin, s.start, s.size = o, v[:2:2], v[2]
				if o.open {
					s.size = l.Int(l.layout(o.elem).Size)
				}
			} else if target.Space != ir.Constant {
				l.refuse("an unsafe.Pointer from outside the kernel cannot be used on a device; pass a pointer with a type", "uses one")
				return l.zeros(results)
			}
			return lower(&s, operands[1][0])
		})
	})
}

func (l *Lowering) pointerIn(s *span) val { return val{s.start[0], l.Elem(s.start[1], s.at, 1)} }

// pointerOf joins the cases before any address is taken, so that [Lowering.MatchAddresses] finds its comparisons.
func (l *Lowering) pointerOf(u untyped) val {
	return l.open(u, l.Int(0), []ir.Type{ir.Ref, ir.I64}, func(s *span, _ *ir.Value) val {
		if s == nil {
			return val{l.Ref(nil), l.Int(0)}
		}
		return l.pointerIn(s)
	})
}

func (l *Lowering) equalUnsafePointers(x, y val) *ir.Value {
	if x[0].Is(0) || y[0].Is(0) {
		return l.Binary(ir.Eq, x[0], y[0])
	}
	return l.Binary(ir.Eq, l.address(l.pointerOf(untyped{value: x})), l.address(l.pointerOf(untyped{value: y})))
}

// unsafeConversion lowers a conversion to or from an unsafe.Pointer.
func (l *Lowering) unsafeConversion(c *ssa.Convert) val {
	to, from, source := l.typeOf(c), l.typeOf(c.X), l.typedSource(c.X)
	switch {
	case isPointer(from) && onlyConverted(c):
		return l.blank(to) // each use goes back to the source
	case isPointer(from):
		return l.handle(l.untypedOf(c))
	case isUnsafePointer(to):
		return l.fromAddress(c.X, l.value(c.X)[0])
	case !isPointer(to) && source != nil:
		return l.uintptrOf(l.value(source))
	case !isPointer(to):
		return l.uintptrOf(l.pointerOf(l.untypedOf(c.X)))
	case l.isView(c) || source != nil && types.Identical(element(l.typeOf(source)).Underlying(), element(to).Underlying()):
		return l.value(source)
	}
	uses := *c.Referrers()
	if !slices.ContainsFunc(uses, func(use ssa.Instruction) bool { return !isBuiltin(use, "Slice", "String") }) {
		return l.blank(to) // each converts it anew, with a length
	}
	// Go has long made a slice by way of a pointer to a huge array. The room that there is then stands for its length.
	if a, ok := element(to).Underlying().(*types.Array); ok && l.layout(a).Size > maxCastArray && !slices.ContainsFunc(uses, func(use ssa.Instruction) bool {
		s, sliced := use.(*ssa.Slice)
		_, indexed := use.(*ssa.IndexAddr)
		return !indexed && (!sliced || s.High == nil)
	}) {
		return l.open(l.untypedOf(c.X), l.Int(0), []ir.Type{ir.Ref, ir.I64, ir.I64}, func(s *span, zero *ir.Value) val {
			if s == nil {
				return append(l.blank(to), zero)
			}
			n := l.Binary(ir.Min, l.Int(a.Len()), l.Binary(ir.Div, l.Binary(ir.Sub, s.size, s.at), l.Int(l.layout(a.Elem()).Size)))
			if s.open {
				n = l.Int(a.Len())
			}
			return append(l.castSpan(s, a.Elem(), n), n)
		})
	}
	return l.cast(l.untypedOf(c.X), element(to), nil)
}

func onlyConverted(u ssa.Value) bool {
	return !slices.ContainsFunc(*u.Referrers(), func(use ssa.Instruction) bool {
		if call, ok := use.(*ssa.Call); ok && call.Call.Value.String() == noEscape {
			return u != call.Call.Args[0] || slices.ContainsFunc(*call.Referrers(), func(use ssa.Instruction) bool { return !isCast(use) })
		}
		return !isCast(use)
	})
}

// isCast reports whether an instruction takes an unsafe.Pointer to a type of another kind.
func isCast(instr ssa.Instruction) bool {
	c, ok := instr.(*ssa.Convert)
	return ok && !isUnsafePointer(c.Type())
}

const noEscape = "internal/abi.NoEscape"

// A pointer to an array of more bytes than this need not point to all of them.
const maxCastArray = 1 << 12

// unsafeBuiltin lowers the functions of package unsafe.
func (l *Lowering) unsafeBuiltin(name string, args []ssa.Value, v []val, result types.Type) val {
	switch name {
	case "SliceData", "StringData":
		return v[0][:2]
	case "Add":
		return val{v[0][0], l.Elem(v[0][1], l.Convert(ir.I64, v[1][0]), 1)}
	case "Slice", "String":
	default:
		l.refuse("unsafe."+name+" cannot be used on a type parameter on a device; use it on a concrete type", "calls it")
		return l.unknown(result)
	}
	p, n := v[0], l.Convert(ir.I64, v[1][0])
	if c, converted := args[0].(*ssa.Convert); converted || !l.frame.trusted {
		l.check(l.Binary(ir.Le, l.Int(0), n), "unsafe", "unsafe."+name+": len out of range")
		checkNil := func() {
			l.check(l.Binary(ir.Or, l.Not(l.isNil(p)), l.Binary(ir.Eq, n, l.Int(0))), "unsafe", "unsafe."+name+": ptr is nil and len is not zero")
		}
		if converted {
			p = l.cast(l.untypedOf(c.X), element(result), n)
			checkNil()
		} else {
			checkNil() // first, since the span of a nil slice has no room for any length
			s := l.spanOf(args[0])
			p = l.cast(untyped{span: &s}, element(result), n)
		}
	}
	return val{p[0], p[1], n, n}[:len(l.shape(result))]
}

// fromAddress returns the unsafe.Pointer for an address, which is the value of x. Go allows that only for arithmetic on
// another's address, so it lies in that one's span, or else the check at its next conversion fails.
func (l *Lowering) fromAddress(x ssa.Value, address *ir.Value) val {
	if address.Is(0) {
		return l.blank(types.Typ[types.UnsafePointer])
	}
	from := l.addressOrigin(x, map[ssa.Value]bool{})
	if from == nil {
		l.refuse("a uintptr cannot become a pointer on a device unless the same function took it from one; keep the unsafe.Pointer, "+
			"and move it with unsafe.Add", "converts a uintptr to an unsafe.Pointer")
		return l.unknown(types.Typ[types.UnsafePointer])
	}
	if _, slice := l.typeOf(from).Underlying().(*types.Slice); slice {
		s := l.spanOfElements(l.value(from), element(l.typeOf(from)), l.value(from)[3])
		s.at, s.notNil = l.Convert(ir.I64, l.Binary(ir.Sub, address, l.address(s.start))), true
		h := l.handle(untyped{span: &s})
		return val{l.Select(l.Binary(ir.Eq, address, l.Const(ir.U64, 0)), l.Ref(nil), h[0]), h[1]}
	}
	u := l.unsafe.headerData[frameValue{l.frame, from}]
	if c, ok := from.(*ssa.Convert); ok {
		u = l.untypedOf(c.X)
	}
	h := l.handle(u)
	var distance func(x ssa.Value) *ir.Value
	distance = func(x ssa.Value) *ir.Value {
		if b, ok := x.(*ssa.BinOp); ok && l.addressOrigin(b.X, map[ssa.Value]bool{}) == from {
			if y := l.value(b.Y)[0]; b.Op == token.ADD || b.Op == token.SUB || b.Op == token.XOR && y.Is(0) {
				return l.Binary(arithmetic[b.Op], distance(b.X), y)
			}
		}
		return l.Binary(ir.Sub, l.value(x)[0], l.value(from)[0])
	}
	d := l.Binary(ir.Add, distance(x), l.Binary(ir.Sub, address, l.value(x)[0]))
	return val{h[0], l.Elem(h[1], l.Convert(ir.I64, d), 1)}
}

// addressOrigin returns the value that took the address x from a pointer, or nil. If only some paths take it, from an
// element, it returns the slice.
func (l *Lowering) addressOrigin(x ssa.Value, seen map[ssa.Value]bool) (from ssa.Value) {
	if seen[x] {
		return nil
	}
	seen[x] = true
	switch x := x.(type) {
	case *ssa.Convert:
		if isUnsafePointer(l.typeOf(x.X)) {
			from = x
		}
	case *ssa.BinOp:
		if from = l.addressOrigin(x.X, seen); from == nil && x.Op == token.ADD {
			from = l.addressOrigin(x.Y, seen)
		}
	case *ssa.Phi:
		for _, edge := range x.Edges {
			o := l.addressOrigin(edge, seen)
			if c, ok := o.(*ssa.Convert); ok && !before(o, x.Block()) {
				if at, ok := l.typedSource(c.X).(*ssa.IndexAddr); ok && !isPointer(l.typeOf(at.X)) {
					o = at.X
				}
			}
			if o != nil && before(o, x.Block()) {
				return o
			}
		}
	case *ssa.UnOp:
		if _, ok := l.unsafe.headerData[frameValue{l.frame, x}]; ok {
			from = x
		}
	}
	return from
}

// before reports whether v is computed on every path to b.
func before(v ssa.Value, b *ssa.BasicBlock) bool {
	instr, ok := v.(ssa.Instruction)
	return !ok || instr.Block() != b && instr.Block().Dominates(b)
}

// unsafeState is what the lowering keeps for package unsafe.
type unsafeState struct {
	origins    map[*ir.Object]origin  // of each handle
	headerData map[frameValue]untyped // the unsafe.Pointer behind each address that is read from a slice's or string's header
	casts      []types.Type           // that pointers into memory of other types point to
}

type frameValue struct {
	*frame
	ssa.Value
}

func newUnsafeState() unsafeState {
	return unsafeState{origins: map[*ir.Object]origin{}, headerData: map[frameValue]untyped{}}
}
