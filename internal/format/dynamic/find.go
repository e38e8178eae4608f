package dynamic

import (
	"reflect"
	"unsafe"
)

// typelinks returns the program's composite types, as offsets from the start of each module's. Go keeps it for the
// packages that use it: see go.dev/issue/67401.
//
//go:linkname typelinks reflect.typelinks
func typelinks() (modules []unsafe.Pointer, offsets [][]int32)

// Find returns the type of the program's that has that [TypeName], or nil. It serves for those that no launcher can
// name, such as that of errors.New's result. The program has each that a kernel puts in an interface, since it has
// the kernel's Go function.
func Find(name, own string) reflect.Type {
	modules, offsets := typelinks()
	for i, module := range modules {
		for _, offset := range offsets[i] {
			var zero any
			(*Words)(unsafe.Pointer(&zero)).Type = unsafe.Add(module, offset)
			t := reflect.TypeOf(zero)
			if TypeName(t, own) == name {
				return t
			}
			// A named type is listed only through the pointer to it.
			if t.Kind() == reflect.Pointer && TypeName(t.Elem(), own) == name {
				return t.Elem()
			}
		}
	}
	return nil
}
