package startup

import (
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	front "github.com/gokernel/gokernel/translate/internal/front/source"
	"github.com/gokernel/gokernel/translate/internal/layout"
	"github.com/gokernel/gokernel/translate/internal/order"
	"github.com/gokernel/gokernel/translate/internal/startup/eval"
)

// A variable needs every unit that could use it, and a unit every variable that it could use. So units that share
// memory run together, and in order. A plain variable needs only its own declaration, which keeps those groups small.

// A unit is a part of a package's initialiser.
type unit struct {
	*eval.Unit
	code   *leads       // all that it could use; nil until asked for
	record *eval.Record // nil until it has run
}

// callsInit reports whether u is the call of an init function.
func (u *unit) callsInit() bool {
	call, ok := u.Instructions[len(u.Instructions)-1].(*ssa.Call)
	return ok && call.Call.StaticCallee() != nil && front.IsInit(call.Call.StaticCallee())
}

// Leads are the functions and the package's own variables that some code mentions.
type leads struct {
	functions []*ssa.Function
	variables []*ssa.Global
	seen      map[any]bool
}

func (l *leads) first(x any) bool {
	if l.seen == nil {
		l.seen = map[any]bool{}
	}
	seen := l.seen[x]
	l.seen[x] = true
	return !seen
}

func (p *pkg) follow(l *leads, instructions []ssa.Instruction) {
	var operands []*ssa.Value
	for _, instr := range instructions {
		operands = instr.Operands(operands[:0])
		for _, o := range operands {
			switch v := (*o).(type) {
			case *ssa.Global:
				if v.Pkg == p.Package && l.first(v) {
					l.variables = append(l.variables, v)
				}
			case *ssa.Function:
				p.addFunction(l, v)
			}
		}
		if made, ok := instr.(*ssa.MakeInterface); ok {
			p.addMethods(l, made.X.Type())
		}
	}
}

func (p *pkg) addFunction(l *leads, fn *ssa.Function) {
	for _, t := range fn.TypeArgs() {
		p.addMethods(l, t)
	}
	if fn = source(fn); fn.Pkg == p.Package && l.first(fn) {
		l.functions = append(l.functions, fn)
	}
}

// addMethods adds those of t and of its parts, which reflection can reach.
func (p *pkg) addMethods(l *leads, t types.Type) {
	if t = types.Unalias(t); !l.first(t) {
		return
	}
	switch t := t.(type) {
	case *types.Named:
		for m := range t.Origin().Methods() {
			if m.Pkg() == p.Pkg {
				p.addFunction(l, p.Prog.FuncValue(m))
			}
		}
		for argument := range t.TypeArgs().Types() {
			p.addMethods(l, argument)
		}
		if t.Obj().Pkg() == p.Pkg {
			p.addMethods(l, t.Origin().Underlying())
		}
	case *types.Struct:
		for f := range t.Fields() {
			p.addMethods(l, f.Type())
		}
	case *types.Map:
		p.addMethods(l, t.Key())
		p.addMethods(l, t.Elem())
	case interface{ Elem() types.Type }:
		p.addMethods(l, t.Elem())
	}
}

// complete adds what l's functions mention, directly or not.
func (p *pkg) complete(l *leads) {
	for i := 0; i < len(l.functions); i++ {
		fn := l.functions[i]
		if p.leads[fn] == nil {
			p.leads[fn] = new(leads)
			for _, b := range fn.Blocks {
				p.follow(p.leads[fn], b.Instrs)
			}
		}
		for _, next := range p.leads[fn].functions {
			if l.first(next) {
				l.functions = append(l.functions, next)
			}
		}
		for _, g := range p.leads[fn].variables {
			if l.first(g) {
				l.variables = append(l.variables, g)
			}
		}
	}
}

func (p *pkg) codeOf(u *unit) *leads {
	if u.code == nil {
		u.code = new(leads)
		p.follow(u.code, u.Instructions)
		p.complete(u.code)
	}
	return u.code
}

func (p *pkg) split() {
	p.setters = map[*ssa.Global][]*unit{}
	for _, part := range p.world.machine.Units(p.Package) {
		u := &unit{Unit: part}
		p.units = append(p.units, u)
		for _, instr := range u.Instructions {
			if store, ok := instr.(*ssa.Store); ok {
				if g, ok := order.Root(store.Addr).(*ssa.Global); ok && !slices.Contains(p.setters[g], u) {
					p.setters[g] = append(p.setters[g], u)
				}
			}
		}
	}
}

// isPlain reports whether g's declaration gives it a value that holds no memory to write, and all other code only reads it.
func (p *pkg) isPlain(g *ssa.Global) bool {
	plain, ok := p.plain[g]
	if !ok {
		plain = !slices.ContainsFunc(p.usesOf(g), func(use ssa.Instruction) bool { return !readsOrDeclares(use, g) })
		plain = plain && (!refers(layout.Element(g.Type())) || slices.ContainsFunc(p.uses[g], makesSentinel))
		p.plain[g] = plain
	}
	return plain
}

func readsOrDeclares(use ssa.Instruction, address ssa.Value) bool {
	switch use := use.(type) {
	case *ssa.UnOp:
		return use.Op == token.MUL
	case *ssa.Store:
		return use.Val != address && use.Parent().Synthetic == "package initializer"
	case *ssa.FieldAddr, *ssa.IndexAddr:
		v := use.(ssa.Value)
		return !slices.ContainsFunc(*v.Referrers(), func(next ssa.Instruction) bool { return !readsOrDeclares(next, v) })
	}
	return false
}

func makesSentinel(use ssa.Instruction) bool {
	if store, ok := use.(*ssa.Store); ok {
		call, ok := store.Val.(*ssa.Call)
		_, whole := store.Addr.(*ssa.Global)
		return ok && whole && callee(call) == "errors.New"
	}
	return false
}

// unitsFor returns the units that g needs directly.
func (p *pkg) unitsFor(g *ssa.Global) []*unit {
	if p.isPlain(g) {
		return p.setters[g]
	}
	if p.users == nil {
		p.users = map[*ssa.Global][]*unit{}
		for _, u := range p.units {
			for _, v := range p.codeOf(u).variables {
				p.users[v] = append(p.users[v], u)
			}
		}
	}
	return p.users[g]
}

// prepare runs the units that g needs, and returns them all.
func (p *pkg) prepare(g *ssa.Global) ([]*unit, *Refusal) {
	if len(p.Func("init").Blocks) == 0 {
		return nil, unknowable(g, "{it} is set when the program starts, by code that a device cannot run")
	}
	if p.setters == nil {
		p.split()
	}
	var units []*unit
	needed := leads{variables: []*ssa.Global{g}}
	needed.first(g)
	for i := 0; i < len(needed.variables); i++ {
		for _, u := range p.unitsFor(needed.variables[i]) {
			if !needed.first(u) {
				continue
			}
			units = append(units, u)
			for _, v := range p.codeOf(u).variables {
				if needed.first(v) {
					needed.variables = append(needed.variables, v)
				}
			}
		}
	}
	for _, v := range needed.variables {
		if !p.isPlain(v) && !slices.Contains(p.variables, v) && p.world.machine.Variable(v) != nil {
			p.variables, p.heap = append(p.variables, v), nil
		}
	}
	slices.SortFunc(units, func(a, b *unit) int { return a.Index - b.Index })
	for _, u := range units {
		if u.record == nil {
			u.record = eval.NewRecord()
			p.world.units[u.record] = u
			if failure := p.world.run(p, u, func() *eval.Failure { return p.world.machine.Run(u.Unit, u.record) }); failure != nil {
				p.spoil(u, failure)
			}
		}
	}
	return units, p.hidden(g)
}

// hidden refuses a variable that the linker or cgo may set. The loader hands its address to a function without a body.
func (p *pkg) hidden(g *ssa.Global) *Refusal {
	if slices.ContainsFunc(p.uses[g], func(use ssa.Instruction) bool { return strings.HasPrefix(use.Parent().Name(), "_gkHidden") }) {
		return unknowable(g, "the linker, or code that uses cgo or is too large, may change {it}")
	}
	return nil
}

// ready checks that a unit sees in g what it would if all units ran in order.
func (p *pkg) ready(g *ssa.Global, running *unit) *Refusal {
	for _, u := range p.unitsFor(g) {
		if u != running && (u.record == nil && u.Index < running.Index || p.isPlain(g) && u.Index > running.Index) {
			return unknowable(g, "{it} is used before its declaration has run")
		}
	}
	return p.hidden(g)
}
