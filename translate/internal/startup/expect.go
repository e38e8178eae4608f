package startup

import (
	"encoding/binary"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/translate/internal/startup/eval"
)

// A variable that may change serves all the same if each launch finds its initial value there. That is cheap to check
// for one block of bytes, and then leaves no doubt about which pointers are equal.

// An Expectation is the block that a launch must find.
type Expectation struct {
	Variable *types.Var
	Behind   bool // the block is what the variable points to, and the variable is assigned only once
	Bytes    []byte
	Writers  []*ssa.Function // through which it may change
}

// Expecting is [World.Value] for a variable of another package, given that the value's Expects hold. It returns nil if
// that is not enough.
func (w *World) Expecting(g *ssa.Global) *Value {
	w.mu.Lock()
	defer w.mu.Unlock()
	all, refusal := w.needs(question{g: g}, func(f *finding) bool { return f.expectation != nil })
	if refusal != nil {
		return nil
	}
	var expects []*Expectation
	used := eval.NewRecord()
	for _, q := range all {
		w.gather(q, used, map[question]bool{})
	}
	for _, q := range all {
		e := w.find(q).expectation
		if e == nil {
			continue
		}
		// What is computed from a variable may have been, while that had another value.
		if q.g != g && (!e.Behind || w.pkg(q.g.Pkg).loads(q.g, used)) {
			return nil
		}
		expects = append(expects, e)
	}
	v := w.assemble(all)
	v.Expects = expects
	return v
}

// loads reports whether some of that code reads g, whose address is not taken.
func (p *pkg) loads(g *ssa.Global, code *eval.Record) bool {
	for fn := range code.Functions {
		if slices.ContainsFunc(p.usesOf(g), func(use ssa.Instruction) bool { return isLoad(use) && use.Parent() == source(fn) }) {
			return true
		}
	}
	return false
}

func isLoad(instr ssa.Instruction) bool {
	load, ok := instr.(*ssa.UnOp)
	return ok && load.Op == token.MUL
}

// expect returns what a launch would have to find in g, or nil if that is more than a block.
func (p *pkg) expect(g *ssa.Global, f *finding) *Expectation {
	variable, ok := g.Object().(*types.Var)
	block := f.objects[0]
	e := &Expectation{Variable: variable, Behind: block.Parts() != nil}
	if e.Behind && p.pointsToAll(block) && p.assignedOnce(g) {
		block = block.Words[0].To
	} else if f.late { // a launch could not tell whether the host has yet to fill it, or has changed it back
		return nil
	}
	if !ok || block.Kind != eval.Memory || block.Parts() != nil || holdsSync(block) {
		return nil
	}
	for _, w := range block.Words {
		e.Bytes = binary.LittleEndian.AppendUint64(e.Bytes, w.N)
	}
	s := schedule{p, map[*ssa.Function]timing{}}
	e.Bytes, e.Writers = e.Bytes[:block.Size], p.watch(g, func(use ssa.Instruction) bool { return s.of(use.Parent()).later }, false).writers
	if slices.ContainsFunc(e.Writers, isInit) { // of an importer, so no launch would find the value
		return nil
	}
	return e
}

// pointsToAll reports whether a variable is a pointer or a slice to the whole of some memory that no other package has made.
func (p *pkg) pointsToAll(variable *eval.Object) bool {
	first := variable.Words[0]
	if first.To == nil || first.N != 0 || first.To.Global != nil || !p.owns(first.To) {
		return false
	}
	switch t := variable.Type.Underlying().(type) {
	case *types.Pointer:
		return p.world.machine.Layout(t.Elem()).Size == first.To.Size
	case *types.Slice:
		return p.world.machine.Layout(t.Elem()).Size*int64(variable.Words[1].N) == first.To.Size
	}
	return types.Identical(variable.Type.Underlying(), types.Typ[types.UnsafePointer])
}

// assignedOnce reports whether g is only read, but by the package's initialiser or a sync.Once.
func (p *pkg) assignedOnce(g *ssa.Global) bool {
	s := schedule{p, map[*ssa.Function]timing{}}
	return !p.exposed(g) && !slices.ContainsFunc(p.usesOf(g), func(use ssa.Instruction) bool {
		store, stores := use.(*ssa.Store)
		return !isLoad(use) && (!stores || store.Val == g || s.of(use.Parent()).later)
	})
}
