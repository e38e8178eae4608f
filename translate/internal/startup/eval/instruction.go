package eval

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/translate/internal/layout"
)

func (c *code) failing(does string) op { return func(*frame) { c.m.fail("%s", does) } }

func (c *code) instruction(instr ssa.Instruction) op {
	m := c.m
	switch instr := instr.(type) {
	case *ssa.Phi, *ssa.DebugRef:
		return func(*frame) {}
	case ssa.Value:
		return c.expression(instr, c.slots[instr])
	case *ssa.Store:
		if InBlank(instr.Addr) {
			return func(*frame) {}
		}
		p, v, size, plain := c.operand(instr.Addr), c.operand(instr.Val), m.size(instr.Val.Type()), numberOf(instr.Val.Type()).bits > 0
		return func(fr *frame) {
			if plain && fr.word(v).To != nil {
				m.fail(usesAddress)
			}
			m.write(m.notNil(fr.word(p)), fr.get(v), size)
		}
	case *ssa.Jump:
		return c.jump(instr.Block(), 0)
	case *ssa.If:
		condition, yes, no := c.operand(instr.Cond), c.jump(instr.Block(), 0), c.jump(instr.Block(), 1)
		return func(fr *frame) {
			if fr.word(condition).N != 0 {
				yes(fr)
			} else {
				no(fr)
			}
		}
	case *ssa.Return:
		results := c.operands(instr.Results)
		return func(fr *frame) {
			for _, r := range results {
				fr.result = append(fr.result, fr.get(r)...)
			}
		}
	case *ssa.MapUpdate:
		to, key, v := c.operand(instr.Map), c.operand(instr.Key), c.operand(instr.Value)
		return func(fr *frame) { m.insert(fr.word(to).To, fr.get(key), fr.get(v)) }
	case *ssa.Defer:
		if instr.DeferStack != nil {
			return c.failing("defers a call in a loop over a function")
		}
		operands, call := c.call(&instr.Call)
		return func(fr *frame) {
			if len(m.loops) > 0 && slices.ContainsFunc(fr.defers, func(d deferred) bool { return d.instr == instr }) {
				m.fail(usesOrder) // the calls run after the loop, in its order
			}
			var args []Value
			for _, o := range operands {
				args = append(args, slices.Clone(fr.get(o)))
			}
			fr.defers = append(fr.defers, deferred{instr, call, args})
		}
	case *ssa.RunDefers:
		return func(fr *frame) {
			for _, d := range slices.Backward(fr.defers) {
				d.call(d.args)
			}
			fr.defers = nil
		}
	case *ssa.Panic:
		return c.failing("panics")
	case *ssa.Go:
		return c.failing("starts a goroutine")
	}
	return c.failing("uses a channel")
}

// apply sets a slot to a function of other values.
func (c *code) apply(out operand, f func(args []Value) Value, values ...ssa.Value) op {
	return c.m.apply(out, f, c.operands(values))
}

func (m *Machine) apply(out operand, f func(args []Value) Value, operands []operand) op {
	return func(fr *frame) {
		n := len(m.args)
		for _, o := range operands {
			m.args = append(m.args, fr.get(o))
		}
		copy(fr.get(out), f(m.args[n:]))
		m.args = m.args[:n]
	}
}

func (c *code) expression(v ssa.Value, out operand) op {
	m, t := c.m, v.Type()
	same := func(v ssa.Value) op {
		x := c.operand(v)
		return func(fr *frame) { copy(fr.get(out), fr.get(x)) }
	}
	switch v := v.(type) {
	case *ssa.Alloc:
		return func(fr *frame) { fr.words[out.from] = m.allocate(layout.Element(t), 1) }
	case *ssa.BinOp:
		return c.binary(v, out)
	case *ssa.UnOp:
		if v.Op == token.MUL {
			return c.load(v, out)
		} else if v.Op != token.ARROW {
			return c.apply(out, func(a []Value) Value { return m.unary(v.Op, t, a[0]) }, v.X)
		}
	case *ssa.Call:
		operands, call := c.call(&v.Call)
		if sortedLater(v) {
			call = m.unwatched(call)
		}
		return m.apply(out, call, operands)
	case *ssa.ChangeType:
		if types.IsInterface(t) && !types.IsInterface(v.X.Type()) {
			return c.apply(out, func(a []Value) Value { return m.box(v.X.Type(), a[0]) }, v.X)
		}
		return same(v.X)
	case *ssa.ChangeInterface:
		return same(v.X)
	case *ssa.Convert:
		return c.convert(v.X, t, out)
	case *ssa.SliceToArrayPointer:
		return c.apply(out, func(a []Value) Value {
			m.within(layout.Element(t).Underlying().(*types.Array).Len(), int64(a[0][1].N))
			return a[0][:1]
		}, v.X)
	case *ssa.Extract:
		whole := c.operand(v.Tuple)
		for i := range v.Index {
			whole.from += m.words(v.Tuple.Type().(*types.Tuple).At(i).Type())
		}
		return func(fr *frame) { copy(fr.get(out), fr.get(whole)) }
	case *ssa.Field:
		at, size := m.layouts.Of(v.X.Type()).Fields[v.Field], m.size(t)
		return c.apply(out, func(a []Value) Value { return m.part(a[0], at, size) }, v.X)
	case *ssa.FieldAddr:
		x, at := c.operand(v.X), m.layouts.Of(layout.Element(v.X.Type())).Fields[v.Field]
		return func(fr *frame) { fr.words[out.from] = m.notNil(fr.word(x)).plus(at) }
	case *ssa.Index:
		return c.index(v, out)
	case *ssa.IndexAddr:
		sequence, size := c.sequence(v.X)
		index := c.integer(v.Index, 0)
		return func(fr *frame) {
			p, n, _ := sequence(fr)
			fr.words[out.from] = p.plus(m.within(index(fr), n-1) * size)
		}
	case *ssa.Slice:
		return c.slice(v, out)
	case *ssa.MakeSlice:
		length, capacity := c.integer(v.Len, 0), c.integer(v.Cap, 0)
		return func(fr *frame) {
			copy(fr.get(out), Value{m.allocate(layout.Element(t), capacity(fr)), {N: uint64(m.within(length(fr), capacity(fr)))}, {N: uint64(capacity(fr))}})
		}
	case *ssa.MakeClosure:
		return c.apply(out, func(a []Value) Value { return Value{m.closure(v.Fn.(*ssa.Function), a)} }, v.Bindings...)
	case *ssa.MakeInterface:
		return c.apply(out, func(a []Value) Value { return m.box(v.X.Type(), a[0]) }, v.X)
	case *ssa.TypeAssert:
		return c.apply(out, func(a []Value) Value { return m.assert(v, a[0]) }, v.X)
	case *ssa.MakeMap:
		return func(fr *frame) { fr.words[out.from] = Word{To: m.newObject(Map, t, 0)} }
	case *ssa.MakeChan:
		return func(fr *frame) { fr.words[out.from] = Word{To: m.newObject(Channel, t, 0)} }
	case *ssa.Lookup:
		return c.apply(out, func(a []Value) Value { return m.lookup(v.X.Type(), a[0][0].To, a[1]) }, v.X, v.Index)
	case *ssa.Range:
		return c.apply(out, func(a []Value) Value { return append(slices.Clone(a[0]), Word{}, Word{}) }, v.X)
	case *ssa.Next:
		return c.next(v, out)
	}
	return c.failing("uses a channel")
}

func (m *Machine) notNil(p Word) Word {
	if p.To == nil {
		m.fail("follows a nil pointer")
	}
	return p
}

// within returns i, which must be from 0 to most.
func (m *Machine) within(i, most int64) int64 {
	if i < 0 || i > most {
		m.fail("goes out of range")
	}
	return i
}

func (c *code) load(u *ssa.UnOp, out operand) op {
	m, p, size := c.m, c.operand(u.X), c.m.size(u.Type())
	_, pointer := u.Type().(*types.Pointer)
	plain := !pointer && !m.layouts.Of(u.Type()).Pointers
	return func(fr *frame) {
		v := fr.get(out)
		m.read(v, m.notNil(fr.word(p)), size)
		if plain && slices.ContainsFunc(v, func(w Word) bool { return w.To != nil }) {
			m.fail(usesAddress)
		}
	}
}

// integer returns what reads an index or a length. V may be nil.
func (c *code) integer(v ssa.Value, absent int64) func(*frame) int64 {
	if v == nil {
		return func(*frame) int64 { return absent }
	}
	x, n := c.operand(v), numberOf(v.Type())
	return func(fr *frame) int64 { return n.extend(c.m.plain(fr.word(x))) }
}

// sequence returns what reads a slice, a string or a pointer to an array, and the size of its elements.
func (c *code) sequence(v ssa.Value) (func(*frame) (p Word, length, capacity int64), int64) {
	x := c.operand(v)
	if pointer, ok := v.Type().Underlying().(*types.Pointer); ok {
		a := pointer.Elem().Underlying().(*types.Array)
		return func(fr *frame) (Word, int64, int64) { return c.m.notNil(fr.word(x)), a.Len(), a.Len() }, c.m.size(a.Elem())
	}
	return func(fr *frame) (Word, int64, int64) {
		s := fr.get(x)
		return s[0], int64(s[1].N), int64(s[len(s)-1].N)
	}, c.m.size(layout.Element(v.Type()))
}

func (c *code) index(v *ssa.Index, out operand) op {
	m, x, index, size := c.m, c.operand(v.X), c.integer(v.Index, 0), c.m.size(v.Type())
	if a, ok := v.X.Type().Underlying().(*types.Array); ok {
		return func(fr *frame) { m.move(fr.get(out), 0, fr.get(x), m.within(index(fr), a.Len()-1)*size, size) }
	}
	return func(fr *frame) {
		s := fr.get(x)
		m.read(fr.get(out), s[0].plus(m.within(index(fr), int64(s[1].N)-1)), 1)
	}
}

func (c *code) slice(v *ssa.Slice, out operand) op {
	sequence, size := c.sequence(v.X)
	low, high, limit := c.integer(v.Low, 0), c.integer(v.High, 0), c.integer(v.Max, 0)
	return func(fr *frame) {
		p, length, capacity := sequence(fr)
		if v.Max != nil {
			capacity = c.m.within(limit(fr), capacity)
		}
		if v.High != nil {
			length = c.m.within(high(fr), capacity)
		}
		first := c.m.within(low(fr), length)
		if first < capacity { // Go makes no pointer past the end
			p = p.plus(first * size)
		}
		copy(fr.get(out), Value{p, {N: uint64(length - first)}, {N: uint64(capacity - first)}})
	}
}

// call returns what a call evaluates, and what makes the call with those values.
func (c *code) call(call *ssa.CallCommon) ([]operand, func([]Value) Value) {
	m := c.m
	switch fn := call.Value.(type) {
	case *ssa.Builtin:
		return c.operands(call.Args), func(args []Value) Value { return m.builtin(fn, call.Args, args) }
	case *ssa.Function:
		r := m.routine(fn)
		return c.operands(call.Args), func(args []Value) Value { return m.call(r, nil, args) }
	}
	operands := append([]operand{c.operand(call.Value)}, c.operands(call.Args)...)
	if call.IsInvoke() {
		return operands, func(args []Value) Value { return m.invoke(args[0], call.Method, args[1:]...) }
	}
	return operands, func(args []Value) Value { return m.callValue(args[0][0], args[1:]...) }
}

// InBlank reports whether an address is within a blank field. go/ssa stores a literal's value there, and Go's compiler
// does not.
func InBlank(address ssa.Value) bool {
	switch a := address.(type) {
	case *ssa.FieldAddr:
		s, ok := layout.Element(a.X.Type()).Underlying().(*types.Struct)
		return ok && s.Field(a.Field).Name() == "_" || InBlank(a.X)
	case *ssa.IndexAddr:
		return InBlank(a.X)
	}
	return false
}
