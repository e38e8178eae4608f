package startup

import (
	"encoding/binary"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	front "github.com/gokernel/gokernel/translate/internal/front/source"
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
	Setters  []*ssa.Function // that may change it, or decide whether it is changed

	// Steering are variables whose initial values may decide which code sets it. It stands for itself if a setter may be
	// called through a function value or an interface.
	Steering []*ssa.Global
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
		if q.g != g && (!e.Behind || w.pkg(q.g.Pkg).loads(q.g, used)) || w.variesWithHost(q) {
			return nil
		}
		expects = append(expects, e)
	}
	v := w.assemble(all)
	v.Expects = expects
	return v
}

// variesWithHost reports whether a host may start with another value than the generator has, so that every launch would fail.
func (w *World) variesWithHost(q question) bool {
	used := eval.NewRecord()
	w.gather(q, used, map[question]bool{})
	for g := range used.Variables {
		if front.DescribesProcessor(g.Pkg.Pkg) || w.isFeature(g) {
			return true
		}
	}
	for fn := range used.Functions {
		if name := fn.String(); name == "math.Exp" || name == "math.Hypot" {
			return true
		}
	}
	return false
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
	if e.Setters, ok = p.setting(p.watch(g, func(use ssa.Instruction) bool { return s.of(use.Parent()).later }, false).writers); !ok {
		return nil
	}
	e.Steering = p.steering(g, e.Setters)
	for _, o := range f.objects {
		o.Sealed, p.world.owners[o] = true, p
	}
	for _, w := range block.Words {
		e.Bytes = binary.LittleEndian.AppendUint64(e.Bytes, w.N)
	}
	e.Bytes = e.Bytes[:block.Size]
	return e
}

// setting returns some writers, their callers, and the functions whose results those take. It reports false if an
// importer's initialiser writes, so that no launch would find the value, or if a sync.Once may.
func (p *pkg) setting(writers []*ssa.Function) ([]*ssa.Function, bool) {
	var code leads
	add := func(fn *ssa.Function) {
		if code.first(source(fn)) {
			code.functions = append(code.functions, source(fn))
		}
	}
	for _, fn := range writers {
		if add(fn); isInit(fn) {
			return nil, false
		}
	}
	for i := 0; i < len(code.functions); i++ {
		for _, use := range p.mentionsOf(code.functions[i]) {
			if made, ok := use.(*ssa.MakeClosure); ok && slices.ContainsFunc(*made.Referrers(), startsOnce) || startsOnce(use) {
				return nil, false
			}
			if !isInit(use.Parent()) {
				add(use.Parent())
			}
		}
	}
	for i := 0; i < len(code.functions); i++ {
		for instr := range instructions(code.functions[i]) {
			if call, ok := instr.(*ssa.Call); ok && call.Call.StaticCallee() != nil && len(*call.Referrers()) > 0 && !p.standardCode(call.Call.StaticCallee()) {
				eval.Build(call.Call.StaticCallee())
				add(call.Call.StaticCallee())
			}
		}
	}
	return code.functions, true
}

// steering returns [Expectation.Steering].
func (p *pkg) steering(g *ssa.Global, setters []*ssa.Function) (variables []*ssa.Global) {
	for _, fn := range setters {
		if slices.ContainsFunc(p.mentionsOf(fn), func(use ssa.Instruction) bool {
			call, ok := use.(ssa.CallInstruction)
			return !ok || call.Common().StaticCallee() != fn
		}) {
			variables = append(variables, g)
		}
		for instr := range instructions(fn) {
			for _, operand := range instr.Operands(nil) {
				if other, ok := (*operand).(*ssa.Global); ok && other != g {
					variables = append(variables, other)
				}
			}
		}
	}
	return variables
}

func startsOnce(instr ssa.Instruction) bool { return strings.HasPrefix(callee(instr), "sync.Once") }

func (p *pkg) standardCode(fn *ssa.Function) bool {
	return source(fn).Pkg != nil && p.world.standard(source(fn).Pkg)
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
