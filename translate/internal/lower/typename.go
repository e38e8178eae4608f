package lower

import (
	"go/types"
	"strconv"
	"strings"

	"github.com/gokernel/gokernel/translate/internal/layout"
)

// typeName is spell for code that needs the name.
func (l *Lowering) typeName(t types.Type) string {
	name, why := spell(t)
	if why != "" {
		l.refuse(why, "asks for its name")
	}
	return name
}

// spell names t as package reflect does, or says why it cannot.
func spell(t types.Type) (name, why string) {
	part := func(t types.Type) string {
		name, fault := spell(t)
		if why == "" {
			why = fault
		}
		return name
	}
	switch t := types.Unalias(t).(type) {
	case *types.Basic:
		return types.TypeString(types.Typ[t.Kind()], nil), ""
	case *types.Pointer, *types.Slice, *types.Array, *types.Map:
		name = layout.SpellAround(t, part)
		return name, why
	case *types.Interface:
		if t.Empty() {
			return "interface {}", ""
		}
	case *types.Named:
		if t.TypeArgs() == nil && !inGeneric(t.Obj()) {
			return types.TypeString(t, (*types.Package).Name), ""
		}
	case *types.Struct:
		if name = spellStruct(t, part); name != "" {
			return name, why
		}
	}
	return "", "a device cannot spell the type " + runtimeName(t) + " as Go does; declare a name for it at the top level"
}

// spellStruct returns "" if a field is embedded.
func spellStruct(s *types.Struct, part func(types.Type) string) string {
	var fields []string
	for i := range s.NumFields() {
		if s.Field(i).Embedded() {
			return ""
		}
		if fields = append(fields, s.Field(i).Name()+" "+part(s.Field(i).Type())); s.Tag(i) != "" {
			fields[i] += " " + strconv.Quote(s.Tag(i))
		}
	}
	if fields == nil {
		return "struct {}"
	}
	return "struct { " + strings.Join(fields, "; ") + " }"
}

// inGeneric reports whether a type is declared within a generic function, whose type arguments Go adds to its name.
func inGeneric(name *types.TypeName) bool {
	if name.Pkg() == nil || name.Parent() == name.Pkg().Scope() {
		return false
	}
	for scope := name.Pkg().Scope().Innermost(name.Pos()); scope != nil; scope = scope.Parent() {
		for _, declared := range scope.Names() {
			if _, parameter := scope.Lookup(declared).Type().(*types.TypeParam); parameter {
				return true
			}
		}
	}
	return false
}
