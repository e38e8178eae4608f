package lower

import (
	"fmt"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/translate/internal/ir"
)

// constants is the package-level variables whose values are built into the kernel.
type constants struct {
	objects map[*ssa.Global]*ir.Object
	uses    map[*ssa.Package]map[*ssa.Global][]ssa.Instruction
	assumed []*types.Var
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

// global returns the object of a package-level variable.
func (l *Lowering) global(g *ssa.Global) *ir.Object {
	v, _ := g.Object().(*types.Var)
	nameable := v != nil && l.nameable(v)
	if nameable && !holdsCode(v.Type(), map[types.Type]bool{}) {
		return l.launchVariable(v)
	}
	o, err := l.initialValue(g)
	switch {
	case err == nil:
		if nameable && !slices.Contains(l.constants.assumed, v) {
			l.constants.assumed = append(l.constants.assumed, v)
		}
		return o
	case nameable:
		return l.launchVariable(v) // its other fields still serve
	}
	name := g.Pkg.Pkg.Name() + "." + g.Name()
	remedy := "export it, or pass its value in"
	if token.IsExported(g.Name()) {
		remedy = "pass its value in"
	}
	return l.NewObject(ir.Object{Space: ir.Opaque, Name: g.Name(), ReadOnly: ir.Reason{
		Why:  fmt.Sprintf("the value of %s is not known when the kernel is generated, since %v; %s", name, err, remedy),
		Does: "uses " + g.Name(),
	}})
}

func (l *Lowering) newConstant(name string, t types.Type, data []byte) *ir.Object {
	return l.NewObject(ir.Object{
		Space: ir.Constant, Name: name, Go: t, Elem: 1, Count: int64(len(data)), Data: data, ReadOnly: writesVariable(name),
	})
}

// usesOf returns the instructions of g's package that mention it.
func (l *Lowering) usesOf(g *ssa.Global) []ssa.Instruction {
	if l.constants.uses == nil {
		l.constants.uses = map[*ssa.Package]map[*ssa.Global][]ssa.Instruction{}
	}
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
