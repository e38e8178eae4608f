package eval

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/translate/internal/order"
)

// A Unit is a part of a package's initialiser that shares no value with the rest, but through memory: one variable's
// declaration, or the call of one init function.
type Unit struct {
	Index        int // the units of a package run in this order
	Instructions []ssa.Instruction

	places []place
}

// A place is an instruction, and the block in which it runs.
type place struct {
	order.Step
	block *ssa.BasicBlock
}

// Units splits a package's initialiser. It leaves out the calls of other packages' initialisers.
func (m *Machine) Units(pkg *ssa.Package) (units []*Unit) {
	pkg.Build()
	places, always := m.straighten(pkg.Func("init"))
	lastUse := map[ssa.Value]int{}
	sets := make([]ssa.Value, len(places)+1) // the variable that is stored to next
	var operands []*ssa.Value
	for i, p := range slices.Backward(places) {
		operands = p.Operands(operands[:0])
		for _, o := range operands {
			if _, computed := (*o).(ssa.Instruction); computed && lastUse[*o] == 0 {
				lastUse[*o] = i
			}
		}
		sets[i] = sets[i+1]
		if store, ok := p.Instruction.(*ssa.Store); ok {
			if g, ok := order.Root(store.Addr).(*ssa.Global); ok {
				sets[i] = g
			}
		}
	}
	first, needed := 0, 0
	for i, p := range places {
		switch instr := p.Instruction.(type) {
		case *ssa.If, *ssa.Jump:
			continue
		case *ssa.Store:
			if sets[i] != nil && sets[i] == sets[i+1] {
				continue // the parts of one literal
			}
		case ssa.Value:
			needed = max(needed, lastUse[instr])
		}
		if needed <= i && always[p.block] {
			u := &Unit{Index: len(units), places: places[first : i+1]}
			for _, p := range u.places {
				u.Instructions = append(u.Instructions, p.Instruction)
			}
			units, first = append(units, u), i+1
		}
	}
	return units
}

// straighten lists an initialiser's own work so that each block that always runs follows all that can run before it.
func (m *Machine) straighten(init *ssa.Function) (places []place, always map[*ssa.BasicBlock]bool) {
	if len(init.Blocks) == 0 {
		return nil, nil
	}
	guard := init.Blocks[0]
	done, start := guard.Succs[0], guard.Succs[1]
	always = map[*ssa.BasicBlock]bool{}
	for _, b := range done.Preds {
		for ; b != guard; b = b.Idom() {
			always[b] = true
		}
	}
	for b := start; b != nil; {
		inside, next := []*ssa.BasicBlock{b}, (*ssa.BasicBlock)(nil)
		for i := 0; i < len(inside); i++ {
			for _, s := range m.order.Of(inside[i]) {
				if !startsUp(s.Instruction) {
					places = append(places, place{s, inside[i]})
				}
			}
			for _, d := range inside[i].Dominees() {
				if always[d] {
					next = d
				} else {
					inside = append(inside, d)
				}
			}
		}
		b = next
	}
	return places, always
}

// startsUp reports whether instr only sees to it that each package is initialised once.
func startsUp(instr ssa.Instruction) bool {
	switch instr := instr.(type) {
	case *ssa.Store:
		g, ok := instr.Addr.(*ssa.Global)
		return ok && g.Name() == "init$guard"
	case *ssa.Call:
		fn := instr.Call.StaticCallee()
		return fn != nil && fn.Synthetic == "package initializer"
	}
	return false
}

// Run runs a unit, and adds what it uses to the record.
func (m *Machine) Run(u *Unit, record *Record) *Failure {
	return m.start(record, func() {
		if call, ok := u.Instructions[len(u.Instructions)-1].(*ssa.Call); ok && call.Pos().IsValid() {
			record.Statements[call.Pos()] = true
		}
		c := m.newCode()
		for rest := u.places; len(rest) > 0; {
			var steps []order.Step
			b := rest[0].block
			for ; len(rest) > 0 && rest[0].block == b; rest = rest[1:] {
				steps = append(steps, rest[0].Step)
			}
			c.add(b, steps)
		}
		m.execute(m.newFrame(c))
	})
}
