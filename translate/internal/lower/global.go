package lower

import (
	"fmt"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/translate/internal/hostmem"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

// constants is the package-level variables whose values are built into the kernel.
type constants struct {
	objects map[*ssa.Global]*ir.Object
	uses    map[*ssa.Package]map[*ssa.Global][]ssa.Instruction
	early   map[*ssa.Package]map[*ssa.Function]bool
	assumed []*types.Var

	unknown   map[*ssa.Global]*ir.Object // stands for the variable, or for its functions and interfaces
	originals map[*ir.Object]original
}

func newConstants() constants {
	return constants{
		objects:   map[*ssa.Global]*ir.Object{},
		uses:      map[*ssa.Package]map[*ssa.Global][]ssa.Instruction{},
		early:     map[*ssa.Package]map[*ssa.Function]bool{},
		unknown:   map[*ssa.Global]*ir.Object{},
		originals: map[*ir.Object]original{},
	}
}

// nameable reports whether generated code can name v.
func (l *Lowering) nameable(v *types.Var) bool {
	here, path := l.config.Package, "/"+v.Pkg().Path()+"/"
	if v.Pkg() == here {
		return true
	}
	if i := strings.LastIndex(path, "/internal/"); i >= 0 && (i == 0 || !strings.HasPrefix("/"+here.Path()+"/", path[:i+1])) {
		return false
	}
	return v.Exported() && !strings.HasPrefix(path, "/vendor/") && !strings.HasSuffix(path, "/standin/")
}

// holdsCode reports whether an interface or a function lies in a t, or behind it.
func holdsCode(t types.Type, seen map[types.Type]bool) bool {
	if seen[t] {
		return false
	}
	seen[t] = true
	switch u := t.Underlying().(type) {
	case *types.Interface, *types.Signature:
		return true
	case *types.Struct:
		return slices.ContainsFunc(slices.Collect(u.Fields()), func(f *types.Var) bool { return holdsCode(f.Type(), seen) })
	case *types.Pointer, *types.Slice, *types.Array:
		return holdsCode(element(u), seen)
	}
	return false
}

// named returns g's variable, if generated code can name it.
func (l *Lowering) named(g *ssa.Global) *types.Var {
	if v, ok := g.Object().(*types.Var); ok && l.nameable(v) {
		return v
	}
	return nil
}

func qualified(g *ssa.Global) string { return g.Pkg.Pkg.Name() + "." + g.Name() }

// global returns the object of a package-level variable.
func (l *Lowering) global(g *ssa.Global) *ir.Object {
	v := l.named(g)
	if v != nil && (l.config.Hints.atLaunch[g] || !holdsCode(v.Type(), map[types.Type]bool{})) {
		return l.launchVariable(v, nil)
	}
	if l.constants.unknown[g] == nil {
		o, err := l.initialValue(g)
		if err == nil && v != nil && l.betterAtLaunch(g, o) {
			return l.launchVariable(v, nil)
		} else if err == nil {
			if v != nil && !slices.Contains(l.constants.assumed, v) {
				l.constants.assumed = append(l.constants.assumed, v)
			}
			return o
		}
		l.constants.unknown[g] = l.unknownVariable(g, err)
	}
	if v != nil {
		return l.launchVariable(v, l.constants.unknown[g]) // its other fields still serve
	}
	return l.constants.unknown[g]
}

// unknownVariable returns what stands for a variable whose initial value cannot be built in, for that cause.
func (l *Lowering) unknownVariable(g *ssa.Global, cause error) *ir.Object {
	o := l.NewObject(ir.Object{Space: ir.Opaque, Name: g.Name(), ReadOnly: ir.Reason{Does: "uses " + g.Name()}})
	if l.named(g) != nil {
		o.ReadOnly.Why = fmt.Sprintf("a function or interface in %s is not known when the kernel is generated, since %v; "+
			"pass a number, and choose in the kernel", qualified(g), cause)
		return o
	}
	remedy := "export it, or pass its value in"
	if token.IsExported(g.Name()) {
		remedy = "pass its value in"
	}
	o.ReadOnly.Why = fmt.Sprintf("the value of %s is not known when the kernel is generated, since %v; %s", qualified(g), cause, remedy)
	// The standard library compares its own variables' addresses only for a short cut, and in time.Local's case to
	// load the zone, which package args does.
	if !l.standard(g) && (token.IsExported(g.Name()) || l.changes(g, false)) {
		l.standsFor(o, original{typ: element(g.Type()), name: qualified(g)})
	}
	return o
}

// Need adds to the hints the variables that these refusals are about, and reports whether any is new. The kernel is
// then worth lowering again.
//
// A variable that may change serves better as it is at the launch. Only if the kernel needs its code is it built in
// all the same, with the launch's check to stand in for a proof.
func (l *Lowering) Need(refusals []ir.Refusal) (more bool) {
	for g, o := range l.constants.unknown {
		if l.named(g) != nil && !l.config.Hints.needed[g] && slices.ContainsFunc(refusals, func(r ir.Refusal) bool { return r.Reason == o.ReadOnly }) {
			l.config.Hints.needed[g], more = true, true
		}
	}
	return more || l.bringVariables(refusals)
}

func (l *Lowering) newConstant(name string, t types.Type, data []byte) *ir.Object {
	return l.NewObject(ir.Object{
		Space: ir.Constant, Name: name, Go: t, Elem: 1, Count: int64(len(data)), Data: data, ReadOnly: hostmem.WritesVariable(name),
	})
}

// usesOf returns the instructions of g's package that mention it.
func (l *Lowering) usesOf(g *ssa.Global) []ssa.Instruction {
	uses := l.constants.uses[g.Pkg]
	if uses == nil {
		uses = indexUses(g.Pkg)
		l.constants.uses[g.Pkg] = uses
	}
	return uses[g]
}

func indexUses(pkg *ssa.Package) map[*ssa.Global][]ssa.Instruction {
	pkg.Build()
	uses := map[*ssa.Global][]ssa.Instruction{}
	var operands []*ssa.Value
	var visit func(*ssa.Function)
	visit = func(fn *ssa.Function) {
		for _, b := range fn.Blocks {
			for _, instr := range b.Instrs {
				operands = instr.Operands(operands[:0])
				for _, o := range operands {
					if g, ok := (*o).(*ssa.Global); ok {
						uses[g] = append(uses[g], instr)
					}
				}
			}
		}
		for _, inner := range fn.AnonFuncs {
			visit(inner)
		}
	}
	for _, member := range pkg.Members {
		if fn, ok := member.(*ssa.Function); ok {
			visit(fn)
		} else if named, ok := member.Type().(*types.Named); ok && member.Object() == named.Obj() {
			for m := range named.Methods() {
				visit(pkg.Prog.FuncValue(m))
			}
		}
	}
	return uses
}
