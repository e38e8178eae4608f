package launcher

import (
	"crypto/sha256"
	"fmt"
	"go/build/constraint"
	"go/types"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/gokernel/gokernel/translate/internal/front/pair"
	"github.com/gokernel/gokernel/translate/internal/layout"
	"github.com/gokernel/gokernel/translate/internal/startup"
)

// A variable that the file cannot name is reached through //go:linkname. A package may declare each symbol only once, so
// that is left to a file which all its pairs share. The declaration is of one byte, which the linker never prefers to the
// variable's own.

// pointerTo returns an expression for the address of a variable that the launch reads.
func (h hidden) pointerTo(v *types.Var) (string, error) {
	if !slices.Contains(h.Result.Linked, v) {
		return "&" + h.qualified(v), nil
	}
	symbol := symbolPrefix(v.Pkg().Path()) + "." + v.Name()
	name := fmt.Sprintf("_gokernel_%s_%s_%.4x", v.Pkg().Name(), v.Name(), sha256.Sum256([]byte(symbol)))
	h.links[name] = symbol
	twin := h.twin(v.Type())
	if strings.Contains(twin+h.private.String(), unnameable) {
		return "", fmt.Errorf("its package declares the name of one of Go's own types, which generated code needs for %s.%s; rename that", v.Pkg().Name(), v.Name())
	}
	return fmt.Sprintf("%s.Linked[%s](&%s)", h.gen1(), twin, name), nil
}

// expect returns the assumption that a variable has the expected value.
func (h hidden) expect(e *startup.Expectation) (string, error) {
	pointer, err := h.pointerTo(e.Variable)
	call := fmt.Sprintf(`%s.Expect(%q, %s, "%x")`, h.gen1(), e.Variable.Pkg().Path()+"."+e.Variable.Name(), pointer, sha256.Sum256(e.Bytes))
	if e.Behind {
		call += fmt.Sprintf(".Behind(%d, %t)", len(e.Bytes), e.Lazy)
	}
	return call, err
}

// symbolPrefix spells an import path as the linker does. Of the characters that it escapes, a module can have only dots.
func symbolPrefix(path string) string {
	last := strings.LastIndex(path, "/") + 1
	return path[:last] + strings.ReplaceAll(path[last:], ".", "%2e")
}

// twin spells a type that has the layout and the field names of t. The standard library's types stay themselves.
func (f *File) twin(t types.Type) string {
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		return f.namedTwin(t)
	case *types.Pointer, *types.Slice, *types.Array, *types.Map:
		return layout.SpellAround(t, f.twin)
	case *types.Struct:
		var fields strings.Builder
		for field := range t.Fields() {
			fields.WriteString("\n" + field.Name() + " " + f.twin(field.Type()))
		}
		return "struct{" + fields.String() + "}"
	case *types.Interface:
		if t.Empty() {
			return "interface{}"
		}
		return "interface{ m() }"
	case *types.Signature:
		return "func()"
	case *types.Chan:
		return "chan struct{}"
	}
	if types.Identical(t, types.Typ[types.UnsafePointer]) {
		return f.unsafe() + ".Pointer"
	}
	return f.spellType(t, f.qualified)
}

func (f *File) namedTwin(t *types.Named) string {
	if types.IsInterface(t) {
		return f.twin(t.Underlying())
	}
	if f.Standard(t.Obj().Pkg()) {
		var arguments []string
		for argument := range t.TypeArgs().Types() {
			arguments = append(arguments, f.twin(argument))
		}
		if arguments == nil {
			return f.qualified(t.Obj())
		}
		return f.qualified(t.Obj()) + "[" + commas(arguments) + "]"
	}
	name, ok := f.twins.At(t).(string)
	if !ok {
		name = f.scope.Take(f.handle + "_" + t.Obj().Pkg().Name() + "_" + t.Obj().Name())
		f.twins.Set(t, name)
		declaration := fmt.Sprintf("type %s %s\n\n", name, f.twin(t.Underlying()))
		f.private.WriteString(declaration)
	}
	return name
}

// wantedLinks returns the comments from which [LinkFiles] learns what to declare.
func (f *File) wantedLinks() string {
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(f.links)) {
		fmt.Fprintf(&text, "// Needs %s linked to %s\n\n", name, f.links[name])
	}
	return text.String()
}

var (
	wantedLink    = regexp.MustCompile(`(?m)^// Needs (_[\pL\pN_]+) linked to (\S+)$`)
	packageClause = regexp.MustCompile(`(?m)^package (\S+)$`)
)

// Written is the Go half of a pair.
type Written struct {
	Name      string
	Content   []byte
	Condition string // under which it is built, or ""
}

// LinkFiles returns the files that a folder's pairs need beside them, by name: one for the package, and one for its
// external tests.
func LinkFiles(pairs []Written) map[string][]byte {
	type needs struct {
		pkg        string
		symbols    map[string]string
		conditions map[string]bool
	}
	files := map[string]needs{}
	for _, p := range pairs {
		clause, name := packageClause.FindSubmatch(p.Content), pair.Links
		if clause == nil {
			continue
		}
		if strings.HasSuffix(p.Name, "_test.go") && strings.HasSuffix(string(clause[1]), "_test") {
			name = pair.TestLinks
		}
		for _, link := range wantedLink.FindAllSubmatch(p.Content, -1) {
			if files[name].symbols == nil {
				files[name] = needs{string(clause[1]), map[string]string{}, map[string]bool{}}
			}
			files[name].symbols[string(link[1])], files[name].conditions[p.Condition] = string(link[2]), true
		}
	}
	texts := map[string][]byte{}
	for name, n := range files {
		text := []byte(pair.Header + "\n\n")
		if !n.conditions[""] { // or the package would have a file where it had none
			either, _ := constraint.Parse("//go:build " + strings.Join(slices.Sorted(maps.Keys(n.conditions)), " || ")) // each has been parsed
			text = fmt.Appendf(text, "//go:build %s\n\n", either)
		}
		text = fmt.Appendf(text, "package %s\n\nimport _ \"unsafe\" // for go:linkname\n", n.pkg)
		for _, local := range slices.Sorted(maps.Keys(n.symbols)) {
			text = fmt.Appendf(text, "\n//go:linkname %s %s\nvar %[1]s byte\n", local, n.symbols[local])
		}
		texts[name] = text
	}
	return texts
}
