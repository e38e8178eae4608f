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
	Lazy     bool // by a sync.Once, which the host may have yet to run
	Bytes    []byte

	// Deciding is the code that gives it its value or may change that, and the variables that steer such code. A build with
	// another form of those may start with another value, or keep a setting elsewhere.
	Deciding *eval.Record

	setters []*ssa.Function
	floats  bool // the block has some
}

// Expecting is [World.Value] for a variable of another package, given that the value's Expects hold. It returns nil if
// that is not enough.
func (w *World) Expecting(g *ssa.Global) *Value {
	w.mu.Lock()
	defer w.mu.Unlock()
	all, refusal := w.needs(question{g: g}, func(f *finding) bool { return f.expectation != nil && f.expectation() != nil })
	if refusal != nil {
		return nil
	}
	var expects []*Expectation
	used := eval.NewRecord()
	for _, q := range all {
		w.gather(q, used, map[question]bool{})
	}
	for _, q := range all {
		f := w.find(q)
		if f.refusal == nil {
			continue
		}
		e := f.expectation()
		// What is computed from a variable may have been, while that had another value.
		if q.g != g && (!e.Behind || w.pkg(q.g.Pkg).loads(q.g, used)) || !w.findDeciding(q.g, e) {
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

// expect returns what a launch would have to find in g, or nil if that is more than a block. It seals the block.
func (p *pkg) expect(g *ssa.Global, f *finding) *Expectation {
	variable, ok := g.Object().(*types.Var)
	block := f.objects[0]
	e := &Expectation{Variable: variable, Behind: block.Parts() != nil}
	if e.Behind {
		if !p.pointsToAll(block) || !p.assignedOnly(g, f.late) {
			return nil
		}
		block, e.Lazy = block.Words[0].To, f.late
	}
	// In any other place, a launch could not tell whether the host has yet to run a sync.Once, or has undone its work.
	if !ok || block.Kind != eval.Memory || block.Parts() != nil || holdsSync(block) || slices.ContainsFunc(f.objects, p.world.filledLate) && !e.Lazy {
		return nil
	}
	s := schedule{p, map[*ssa.Function]timing{}}
	if e.setters, ok = p.setting(p.watch(g, func(use ssa.Instruction) bool { return s.of(use.Parent()).later }, false).writers); !ok {
		return nil
	}
	e.floats = includes(block.Type, isFloat)
	for _, o := range f.objects {
		o.Sealed, p.world.owners[o] = true, p
	}
	for _, w := range block.Words {
		e.Bytes = binary.LittleEndian.AppendUint64(e.Bytes, w.N)
	}
	e.Bytes = e.Bytes[:block.Size]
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

// assignedOnly reports whether g is only read, but by the package's initialiser or, if it is late, by a sync.Once instead.
func (p *pkg) assignedOnly(g *ssa.Global, late bool) bool {
	s := schedule{p, map[*ssa.Function]timing{}}
	inTime := func(fn *ssa.Function) bool {
		if late { // any other function may also have run at the start
			mentions := p.mentionsOf(fn)
			return len(mentions) == 1 && startsOnce(mentions[0]) && !s.of(fn).later
		}
		return !s.of(fn).later && s.of(fn).onces == nil
	}
	return !p.exposed(g) && !slices.ContainsFunc(p.usesOf(g), func(use ssa.Instruction) bool {
		store, stores := use.(*ssa.Store)
		return !isLoad(use) && (!stores || store.Val == g || !inTime(use.Parent()))
	})
}
