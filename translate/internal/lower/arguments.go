package lower

import (
	"cmp"
	"fmt"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/translate/internal/hostmem"
	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/layout"
)

// parameters starts the graph of the host's memory, and returns the kernel's arguments as loads from its root.
func (l *Lowering) parameters(fn *ssa.Function) []val {
	item := slices.IndexFunc(fn.Params, func(p *ssa.Parameter) bool { return layout.IsItem(p.Type()) })
	var fields []*types.Var
	for i, p := range slices.Delete(slices.Clone(fn.Params), item, item+1) {
		name := p.Name()
		if slices.ContainsFunc(fields, func(f *types.Var) bool { return f.Name() == name }) || name == "_" {
			name = fmt.Sprintf("%s·%d", name, i)
		}
		fields = append(fields, types.NewField(p.Pos(), l.config.Package, name, p.Type(), false))
	}
	t := types.NewStruct(fields, nil)
	l.Host = hostmem.NewGraph(l.Unit, &l.layouts, t, l.hostTags, &l.config.Hints.changes)
	var args []val
	for i, at := range l.layout(t).Fields {
		l.Pos = &ir.Pos{User: cmp.Or(fields[i].Pos(), l.config.Pos)}
		args = append(args, l.part(val{l.Ref(l.Host.Arguments()), l.Int(at)}, fields[i].Type()))
	}
	l.Pos = &ir.Pos{User: l.config.Pos}
	return slices.Insert(args, item, val{l.Bool(true)})
}

// launchVariable returns a package-level variable as it is at the launch. Code stands for its functions and interfaces.
func (l *Lowering) launchVariable(v *types.Var, code *ir.Object) *ir.Object {
	o := l.Host.Copy(v, code)
	l.standsFor(o, original{typ: v.Type(), name: v.Name(), variable: v})
	return o
}
