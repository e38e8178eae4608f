package format

import (
	"fmt"
	"hash/crc32"
)

// A Tag is a dynamic type or a function that a kernel knows.
//
// On a device, a function value is the word Pointer(Ref-1, 0). An interface is that word for its type, and then a
// value that is one pointer, map or function itself, or a pointer to any other value. Nil is all zeros.
type Tag struct {
	// Name is a function's import path, a dot and its name. A named type's is alike, with any type arguments in
	// brackets, and other types are spelt as in Go, without spaces. The kernel's own package has an empty path.
	// A type that the launcher gives is matched by identity, and any other by this name. For a function literal, see
	// [Literal].
	Name string `wire:",first"`

	Func bool   `wire:"func"`
	Ref  int    `wire:"ref"` // the number that names it, as a node's plus one names that; 0 if it is left out
	Why  string `wire:"why"` // it is left out

	// Shape is set if the kernel may store the type in its arguments. It is as a Node's, of the type or, if that is a
	// pointer, of what it points to.
	Shape string `wire:"shape"`
}

// A Literal is a function literal in the declaration of a package-level variable, on lines that no other has. The Name of
// its Tag is as in "example.com/geo func proj.go 12-15 in example.com/geo@v1.2.0".
type Literal struct {
	Package, File string
	First, Last   int
	Module        string // with its version, or those of its replacement
}

const literalName = "%s func %s %d-%d in %s"

func (l Literal) String() string {
	return fmt.Sprintf(literalName, l.Package, l.File, l.First, l.Last, l.Module)
}

// ParseLiteral is the inverse of [Literal.String].
func ParseLiteral(name string) (l Literal, ok bool) {
	_, err := fmt.Sscanf(name, literalName, &l.Package, &l.File, &l.First, &l.Last, &l.Module)
	return l, err == nil
}

// A Choice is an interface or a function in each element of a node, which the kernel loads from the headers buffer.
// Unless it is nil, a launch must have one of the tags there. A Link that Holds a type follows the interface's value.
type Choice struct {
	Name  string `wire:",first"` // such as "scene.shapes[]"
	Path  []int  `wire:"path"`   // as a Link's
	Among []int  `wire:"among"`  // in Tags; an interface that may hold a function has functions too
}

// Shape returns a Node's Shape from the text of its element's type.
//
// The text of a struct is its fields in braces, each as its name, a space, its type's text and a semicolon. That of an
// array is its length in brackets and its element's text. That of any other type is the name of its reflect.Kind.
func Shape(text string) string { return fmt.Sprintf("%08x", crc32.ChecksumIEEE([]byte(text))) }
