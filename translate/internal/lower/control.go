package lower

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/translate/internal/ir"
)

// stop ends the current path. What is lowered next cannot be reached.
func (l *Lowering) stop() { l.Block = l.NewBlock() }

func (l *Lowering) stopped() bool { return len(l.Block.Preds) == 0 && l.Block != l.Blocks[0] }

// A join gathers paths that each bring a value.
type join struct {
	block *ir.Block
	phis  val
}

func (l *Lowering) newJoin(shape []ir.Type) join {
	j := join{block: l.NewBlock()}
	for _, t := range shape {
		j.phis = append(j.phis, l.NewValue(ir.Value{Op: ir.Phi, Type: t, Pos: l.Pos}))
	}
	j.block.Append(j.phis...)
	return j
}

// arrive ends the current path at j.
func (l *Lowering) arrive(j join, v val) {
	if !l.stopped() {
		l.Block.Link(j.block)
		for i, phi := range j.phis {
			phi.Args = append(phi.Args, v[i])
		}
	}
}

// resume goes on from j, once every path has arrived.
func (l *Lowering) resume(j join) val {
	l.Block = j.block
	v := slices.Clone(j.phis)
	if len(j.block.Preds) == 1 {
		for i, phi := range v {
			v[i] = phi.Args[0]
		}
		j.block.Values = nil
	}
	return v
}

// choose lowers an if and its else, which give values of one shape.
func (l *Lowering) choose(cond *ir.Value, yes, no func() val) val {
	switch {
	case cond.Is(1):
		return yes()
	case cond.Is(0):
		return no()
	}
	first, second := l.Branch(cond)
	l.Block = first
	v := yes()
	var shape []ir.Type
	for _, x := range v {
		shape = append(shape, x.Type)
	}
	j := l.newJoin(shape)
	l.arrive(j, v)
	l.Block = second
	l.arrive(j, no())
	return l.resume(j)
}

func (l *Lowering) when(cond *ir.Value, then func()) {
	l.choose(cond, func() val { then(); return nil }, func() val { return nil })
}

// repeat lowers for i := 0; i < n; i++.
func (l *Lowering) repeat(n *ir.Value, body func(i *ir.Value)) {
	if n.Is(0) || l.stopped() {
		return
	}
	if n.Is(1) {
		body(l.Int(0))
		return
	}
	head := l.newJoin([]ir.Type{ir.I64})
	l.arrive(head, val{l.Int(0)})
	l.Block = head.block
	i := head.phis[0]
	inside, after := l.Branch(l.Binary(ir.Lt, i, n))
	l.Block = inside
	body(i)
	l.arrive(head, val{l.Binary(ir.Add, i, l.Int(1))})
	l.Block = after
}

// jump takes an edge of the SSA function. A block is lowered only once an edge reaches it.
func (l *Lowering) jump(from, to *ssa.BasicBlock) {
	fr := l.frame
	var shape []ir.Type
	var incoming val
	var phis []*ssa.Phi
	var lengths []int
	for _, instr := range to.Instrs {
		if phi, ok := instr.(*ssa.Phi); ok {
			v := l.value(phi.Edges[slices.Index(to.Preds, from)])
			if l.isLoopVariable(phi) {
				v = l.load(v, element(l.typeOf(phi)))
			} else if l.isCarried(phi) {
				v = l.carry(phi, v)
			}
			for _, x := range v {
				shape = append(shape, x.Type)
			}
			phis, lengths, incoming = append(phis, phi), append(lengths, len(v)), append(incoming, v...)
		}
	}
	j, reached := fr.joins[to]
	if !reached {
		j = l.newJoin(shape)
		fr.joins[to], fr.queue = j, append(fr.queue, to)
		rest := j.phis
		for i, phi := range phis {
			n := lengths[i]
			fr.values[phi], rest = rest[:n:n], rest[n:]
			name(fr.values[phi], phi.Comment)
		}
	}
	l.arrive(j, incoming)
}

func name(v val, text string) {
	for _, x := range v {
		if x.Name == "" && !x.Op.IsLeaf() {
			x.Name = text
		}
	}
}

func (l *Lowering) branch(instr *ssa.If) {
	b, cond := instr.Block(), l.value(instr.Cond)[0]
	if cond.Op == ir.Const {
		l.jump(b, b.Succs[1-cond.Int])
		return
	}
	l.noteSetting(instr)
	yes, no := l.Branch(cond)
	l.Block = yes
	l.jump(b, b.Succs[0])
	l.Block = no
	l.jump(b, b.Succs[1])
}
