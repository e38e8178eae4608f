// Package dynamic reads the host's interfaces and functions, and names what they hold as a generated file does.
package dynamic

import (
	"cmp"
	"fmt"
	"path"
	"reflect"
	"regexp"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"unsafe"

	"github.com/gokernel/gokernel/internal/format"
)

// Words are an interface as Go lays it out.
type Words struct{ Type, Data unsafe.Pointer }

// Held returns the dynamic type of the interface at that address, which is of type t and not nil.
func Held(t reflect.Type, at unsafe.Pointer) reflect.Type {
	return reflect.NewAt(t, at).Elem().Elem().Type()
}

// Word returns the type of the Data of an interface that holds a t: the pointer, map or function that is all of a t,
// or else a pointer to one.
func Word(t reflect.Type) reflect.Type {
	for part := t; part.Size() == unsafe.Sizeof(uintptr(0)); {
		switch part.Kind() {
		case reflect.Pointer, reflect.Map, reflect.Func, reflect.Chan, reflect.UnsafePointer:
			return part
		case reflect.Array:
			part = part.Elem()
		case reflect.Struct:
			i := 0
			for i+1 < part.NumField() && part.Field(i).Type.Size() == 0 {
				i++
			}
			part = part.Field(i).Type
		default:
			return reflect.PointerTo(t)
		}
	}
	return reflect.PointerTo(t)
}

// TypeName returns the Name of t's [format.Tag], for a kernel of the package with that path.
func TypeName(t reflect.Type, own string) string {
	switch kind := t.Kind(); {
	case t.Name() != "" && t.PkgPath() == "":
		return t.Name()
	case t.Name() != "":
		// Type arguments are spelt with their paths.
		name, arguments, generic := strings.Cut(t.Name(), "[")
		if name = qualified(t.PkgPath(), name, own); generic {
			name += "[" + symbol.ReplaceAllStringFunc(strings.ReplaceAll(arguments, " ", ""), func(s string) string { return symbolName(s, own) })
		}
		return name
	case kind == reflect.Pointer:
		return "*" + TypeName(t.Elem(), own)
	case kind == reflect.Slice:
		return "[]" + TypeName(t.Elem(), own)
	case kind == reflect.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), TypeName(t.Elem(), own))
	case kind == reflect.Map:
		return "map[" + TypeName(t.Key(), own) + "]" + TypeName(t.Elem(), own)
	}
	return strings.ReplaceAll(t.String(), " ", "")
}

var (
	symbol = regexp.MustCompile(`[^\[\],*]+`)
	escape = regexp.MustCompile(`%[0-9a-f]{2}`)
)

func qualified(pkg, name, own string) string {
	if pkg == own {
		pkg = ""
	}
	return pkg + "." + name
}

// symbolName takes a name in the linker's spelling, which escapes the dots in a path's last part.
func symbolName(s, own string) string {
	head, _, _ := strings.Cut(s, "[")
	slash := strings.LastIndex(head, "/") + 1
	last, name, ok := strings.Cut(s[slash:], ".")
	if !ok {
		return s
	}
	return qualified(escape.ReplaceAllStringFunc(s[:slash]+last, func(code string) string {
		c, _ := strconv.ParseUint(code[1:], 16, 8) // it is two digits
		return string([]byte{byte(c)})
	}), name, own)
}

// Code returns the address of a function value's code. The value is not nil.
func Code(fn unsafe.Pointer) uintptr { return *(*uintptr)(fn) }

// FuncName is TypeName for the function whose code starts there.
func FuncName(code uintptr, own string) string {
	if frame, ok := ownFrame(code); ok {
		return symbolName(frame.Function, own)
	}
	return fmt.Sprintf("at %#x", code)
}

// declared matches the end of the compiler's name for a literal in a variable's declaration or an init function.
var declared = regexp.MustCompile(`\.init(\.\d+)?\.func\d+$`)

// IsLiteral reports whether the function whose code starts there is that one.
func IsLiteral(code uintptr, l format.Literal) bool {
	frame, ok := ownFrame(code)
	return ok && declared.MatchString(frame.Function) && declared.ReplaceAllString(symbolName(frame.Function, ""), "") == l.Package &&
		path.Base(frame.File) == l.File && l.First <= frame.Line && frame.Line <= l.Last
}

// IsOfVersion reports whether the function whose code starts there, which is a module's, is of that "path@version". Most
// tests have no list of their modules, and a vendored file has no version in its path.
func IsOfVersion(code uintptr, module string) bool {
	if frame, _ := ownFrame(code); strings.Contains(frame.File, module[max(strings.Index(module, "@"), 0):]+"/") {
		return true
	}
	build, ok := debug.ReadBuildInfo()
	return ok && slices.ContainsFunc(build.Deps, func(m *debug.Module) bool {
		m = cmp.Or(m.Replace, m)
		return m.Path+"@"+m.Version == module
	})
}

// ownFrame describes the first instruction of a function's own. Those before it are of a call that was inlined.
func ownFrame(code uintptr) (runtime.Frame, bool) {
	for pc := code; ; pc++ {
		if frame, _ := runtime.CallersFrames([]uintptr{pc + 1}).Next(); frame.Entry != code || frame.Func != nil {
			return frame, frame.Entry == code
		}
	}
}

// Shape returns the Shape of a [format.Node] whose elements are of type t.
func Shape(t reflect.Type) string { return format.Shape(shapeText(t)) }

func shapeText(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Struct:
		text := "{"
		for f := range t.Fields() {
			text += f.Name + " " + shapeText(f.Type) + ";"
		}
		return text + "}"
	case reflect.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), shapeText(t.Elem()))
	default:
		return t.Kind().String()
	}
}
