package eval

import (
	"go/constant"
	"go/types"
	"math"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/translate/internal/order"
)

// A code is a function, or a unit of an initialiser. Each of its values has a slot in a frame, and each block becomes
// a list of Go functions when it first runs.
type code struct {
	m      *Machine
	entry  *block
	blocks map[*ssa.BasicBlock]*block
	slots  map[ssa.Value]operand
	words  int
	spare  []*frame
}

type block struct {
	steps []order.Step
	ops   []op // one for each step
	from  *ssa.BasicBlock
}

type op func(*frame)

type frame struct {
	fn          *ssa.Function // nil in a unit
	code        *code
	words       Value
	block, next *block
	step        int
	result      Value
	defers      []deferred
}

type deferred struct {
	instr *ssa.Defer
	call  func([]Value) Value
	args  []Value
}

// An operand is a slot, or else a constant.
type operand struct {
	from, to int
	constant Value
}

func (fr *frame) get(o operand) Value {
	if o.constant != nil {
		return o.constant
	}
	return fr.words[o.from:o.to:o.to]
}

func (fr *frame) word(o operand) Word { return fr.get(o)[0] }

func (m *Machine) newCode() *code {
	return &code{m: m, blocks: map[*ssa.BasicBlock]*block{}, slots: map[ssa.Value]operand{}}
}

// functionCode starts its frames with what fn captures, and then its parameters.
func (m *Machine) functionCode(fn *ssa.Function) *code {
	c := m.newCode()
	for _, v := range fn.FreeVars {
		c.place(v)
	}
	for _, v := range fn.Params {
		c.place(v)
	}
	for _, b := range fn.DomPreorder() {
		c.add(b, m.order.Of(b))
	}
	return c
}

func (c *code) add(b *ssa.BasicBlock, steps []order.Step) {
	if c.blocks[b] = (&block{steps: steps, from: b}); c.entry == nil {
		c.entry = c.blocks[b]
	}
	for _, s := range steps {
		if v, ok := s.Instruction.(ssa.Value); ok {
			c.place(v)
		}
	}
}

func (c *code) place(v ssa.Value) {
	n := 3 // an iterator: a string and a place in it, or a map
	if _, iterator := v.(*ssa.Range); !iterator {
		n = c.m.words(v.Type())
	}
	c.slots[v] = operand{from: c.words, to: c.words + n}
	c.words += n
}

func (m *Machine) words(t types.Type) (n int) {
	tuple, ok := t.(*types.Tuple)
	if !ok {
		return wordsFor(m.size(t))
	}
	for v := range tuple.Variables() {
		n += m.words(v.Type())
	}
	return n
}

func (m *Machine) newFrame(c *code) *frame {
	if m.spend(int64(c.words / 8)); c.words > maxBytes/8 {
		m.fail("allocates more than %d MiB", maxBytes>>20)
	}
	if n := len(c.spare); n > 0 {
		fr := c.spare[n-1]
		c.spare, fr.result = c.spare[:n-1], fr.result[:0]
		clear(fr.words)
		return fr
	}
	return &frame{code: c, words: make(Value, c.words)}
}

// execute returns a result that holds until the same code runs again.
func (m *Machine) execute(fr *frame) Value {
	c, loops := fr.code, len(m.loops)
	m.stack = append(m.stack, fr)
	for b := c.entry; b != nil; b = fr.next {
		fr.block, fr.step, fr.next = b, 0, nil
		if b.ops == nil {
			b.ops = c.compile(b.steps)
		}
		m.spend(int64(len(b.ops)))
		for i, op := range b.ops {
			fr.step = i
			op(fr)
		}
	}
	if len(m.loops) > loops {
		m.fail(usesOrder) // it has left a loop early
	}
	m.stack, c.spare = m.stack[:len(m.stack)-1], append(c.spare, fr)
	return fr.result
}

func (c *code) compile(steps []order.Step) (ops []op) {
	for _, s := range steps {
		ops = append(ops, c.instruction(s.Instruction))
	}
	return ops
}

// jump goes along an edge, and sets the phis at its end all at once.
func (c *code) jump(from *ssa.BasicBlock, edge int) op {
	to := from.Succs[edge]
	var targets, sources []operand
	for _, instr := range to.Instrs {
		if phi, ok := instr.(*ssa.Phi); ok {
			for i, pred := range to.Preds {
				if pred == from {
					targets, sources = append(targets, c.slots[phi]), append(sources, c.operand(phi.Edges[i]))
					break
				}
			}
		}
	}
	next := c.blocks[to]
	var held Value
	return func(fr *frame) {
		held = held[:0]
		for _, o := range sources {
			held = append(held, fr.get(o)...)
		}
		rest := held
		for _, o := range targets {
			rest = rest[copy(fr.get(o), rest):]
		}
		fr.next = next
	}
}

func (c *code) operand(v ssa.Value) operand {
	switch v := v.(type) {
	case *ssa.Const:
		return operand{constant: c.m.constant(v)}
	case *ssa.Function:
		return operand{constant: Value{c.m.Function(v)}}
	case *ssa.Global:
		if c.m.Variable(v) == nil {
			c.m.fail("uses %s, which has more than %d MiB", v.Name(), maxBytes>>20)
		}
		return operand{constant: Value{{To: c.m.Variable(v)}}}
	}
	return c.slots[v]
}

func (c *code) operands(values []ssa.Value) []operand {
	operands := make([]operand, len(values))
	for i, v := range values {
		operands[i] = c.operand(v)
	}
	return operands
}

func (m *Machine) constant(c *ssa.Const) Value {
	if c.Value == nil {
		return m.newObject(Memory, c.Type(), m.size(c.Type())).Words
	}
	switch n := numberOf(c.Type()); {
	case c.Value.Kind() == constant.String:
		s := m.newString(constant.StringVal(c.Value))
		if s[0].To != nil {
			s[0].To.Literal = true
		}
		return s
	case c.Value.Kind() == constant.Bool:
		return Value{boolean(constant.BoolVal(c.Value))}
	case n.complex:
		part := number{bits: n.bits / 2, float: true}
		return n.join(part.toFloat(part.exact(constant.Real(c.Value))), part.toFloat(part.exact(constant.Imag(c.Value))))
	case n.float:
		return Value{n.exact(c.Value)}
	case n.signed:
		return Value{n.wrap(uint64(c.Int64()))}
	default:
		return Value{n.wrap(c.Uint64())}
	}
}

// exact rounds a constant once.
func (n number) exact(v constant.Value) Word {
	if n.bits == 32 {
		f, _ := constant.Float32Val(constant.ToFloat(v))
		return Word{N: uint64(math.Float32bits(f))}
	}
	f, _ := constant.Float64Val(constant.ToFloat(v))
	return Word{N: math.Float64bits(f)}
}

func boolean(b bool) Word {
	if b {
		return Word{N: 1}
	}
	return Word{}
}
