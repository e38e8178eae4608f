package launcher

import (
	"fmt"
	"go/types"
	"slices"
	"strings"

	"github.com/gokernel/gokernel/translate/internal/layout"
)

// tags returns the call that gives a kernel those of its dynamic types that the file can name, or "".
func (h hidden) tags() string {
	var list string
	for i, t := range h.Result.Types {
		// A first spelling imports nothing, since an import that goes unused is an error.
		if t != nil && h.Result.Kernel.Tags[i].Ref > 0 && !strings.Contains(h.spellType(t, types.Object.Name), unnameable) {
			list += fmt.Sprintf("%s.Tag[%s](%d),\n", h.gen1(), h.spellType(t, h.qualified), i)
		}
	}
	if list == "" {
		return ""
	}
	return ".With(\n" + list + ")"
}

// unnameable stands in a spelling for a part that the file cannot name.
const unnameable = "\x00"

func (f *File) spellType(t types.Type, qualified func(types.Object) string) string {
	spell := func(t types.Type) string { return f.spellType(t, qualified) }
	object := func(obj types.Object) string {
		switch {
		case obj.Pkg() == nil && !f.Names[obj.Name()]:
			return obj.Name()
		case obj.Pkg() != nil && obj.Parent() == obj.Pkg().Scope() && f.Portable(obj) && f.canName(obj) && f.Imports(obj.Pkg()):
			return qualified(obj)
		}
		return unnameable
	}
	tuple := func(t *types.Tuple) (list []string) {
		for v := range t.Variables() {
			list = append(list, spell(v.Type()))
		}
		return list
	}
	switch t := types.Unalias(t).(type) {
	case *types.Basic:
		if obj := types.Universe.Lookup(t.Name()); obj != nil {
			return object(obj)
		}
	case *types.Pointer, *types.Slice, *types.Array, *types.Map:
		return layout.SpellAround(t, spell)
	case *types.Interface:
		if t.Empty() {
			return "interface{}"
		}
	case *types.Signature:
		params := tuple(t.Params())
		if last := len(params) - 1; t.Variadic() {
			params[last] = "..." + strings.TrimPrefix(params[last], "[]")
		}
		return "func(" + commas(params) + ") (" + commas(tuple(t.Results())) + ")"
	case *types.Struct:
		var fields []string
		for i, field := range slices.Collect(t.Fields()) {
			if field.Embedded() || t.Tag(i) != "" || !field.Exported() && field.Pkg() != f.Package {
				return unnameable
			}
			fields = append(fields, field.Name()+" "+spell(field.Type()))
		}
		return "struct{" + strings.Join(fields, ";") + "}"
	case *types.Named:
		var arguments []string
		for argument := range t.TypeArgs().Types() {
			arguments = append(arguments, spell(argument))
		}
		if arguments == nil {
			return object(t.Obj())
		}
		return object(t.Obj()) + "[" + commas(arguments) + "]"
	}
	return unnameable
}
