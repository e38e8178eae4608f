package compile

import (
	"go/types"
	"slices"
	"strings"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/translate/internal/front/source"
	golayout "github.com/gokernel/gokernel/translate/internal/layout"
	"github.com/gokernel/gokernel/translate/internal/lower"
)

// describeTags lists the dynamic types and functions that a launch may bring, and then those that are left out.
func (c *compilation) describeTags() {
	if !slices.ContainsFunc(c.memory.Nodes, func(n format.Node) bool { return n.Choices != nil }) {
		return
	}
	for _, o := range c.memory.Tags {
		candidate := c.brought.Of(o)
		c.addTag(candidate, format.Tag{Ref: c.printer.Numbers[o]})
		if candidate.Type != nil {
			c.result.Reached.Types = append(c.result.Reached.Types, candidate.Type)
		}
	}
	for _, o := range c.brought.Omitted {
		c.addTag(o.Candidate, format.Tag{Why: o.Why})
	}
}

func (c *compilation) addTag(candidate lower.Candidate, tag format.Tag) {
	switch tag.Func = candidate.Func != nil; {
	case !tag.Func:
		tag.Name = c.typeName(candidate.Type)
	case candidate.Func.Parent() != nil:
		tag.Name = source.Literal(candidate.Func, c.prog.Version)
	default:
		tag.Name = c.objectName(candidate.Func.Object())
	}
	c.printer.Tags, c.result.Types = append(c.printer.Tags, tag), append(c.result.Types, candidate.Type)
}

func (c *compilation) objectName(obj types.Object) string {
	switch obj.Pkg() {
	case nil:
		return obj.Name()
	case c.spec.Package:
		return "." + obj.Name()
	}
	return obj.Pkg().Path() + "." + obj.Name()
}

// typeName returns the Name of a type's [format.Tag]. Where reflection could take another type for it, that has a
// question mark, so that it matches none.
func (c *compilation) typeName(t types.Type) string {
	switch t := types.Unalias(t).(type) {
	case *types.Basic:
		return types.Typ[t.Kind()].Name() // not byte or rune
	case *types.Pointer, *types.Slice, *types.Array, *types.Map:
		return golayout.SpellAround(t, c.typeName)
	case *types.Interface:
		if t.Empty() {
			return "interface{}"
		}
	case *types.Named:
		name := c.objectName(t.Obj())
		if pkg := t.Obj().Pkg(); pkg != nil && typesCalled(t.Obj().Name(), pkg.Scope()) > 1 {
			name += "?"
		}
		var arguments []string
		for argument := range t.TypeArgs().Types() {
			arguments = append(arguments, c.typeName(argument))
		}
		if arguments != nil {
			name += "[" + strings.Join(arguments, ",") + "]"
		}
		return name
	}
	return strings.ReplaceAll(types.TypeString(t, (*types.Package).Name), " ", "") + "?"
}

// typesCalled counts the types of a name in a scope and those within it. Reflection does not tell them apart.
func typesCalled(name string, scope *types.Scope) (n int) {
	if obj, ok := scope.Lookup(name).(*types.TypeName); ok {
		if named, ok := obj.Type().(*types.Named); ok && named.Obj() == obj {
			n++
		}
	}
	for child := range scope.Children() {
		n += typesCalled(name, child)
	}
	return n
}
