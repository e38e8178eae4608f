package mapping

import (
	"fmt"
	"strings"
)

// atomicRows covers the functions of sync/atomic. Its types are translated from their source, which calls these.
func atomicRows() []Row {
	operations := []Row{
		{Name: "Add", Signature: "func(*%[1]s, %[1]s) %[1]s", Primitive: AtomicAdd},
		{Name: "And", Signature: "func(*%[1]s, %[1]s) %[1]s", Primitive: AtomicAnd},
		{Name: "CompareAndSwap", Signature: "func(*%[1]s, %[1]s, %[1]s) bool", Primitive: AtomicCompareAndSwap},
		{Name: "Load", Signature: "func(*%[1]s) %[1]s", Primitive: AtomicLoad},
		{Name: "Or", Signature: "func(*%[1]s, %[1]s) %[1]s", Primitive: AtomicOr},
		{Name: "Store", Signature: "func(*%[1]s, %[1]s)", Primitive: AtomicStore},
		{Name: "Swap", Signature: "func(*%[1]s, %[1]s) %[1]s", Primitive: AtomicSwap},
	}
	var rows []Row
	for _, t := range []string{"Int32", "Int64", "Uint32", "Uint64", "Uintptr"} {
		for _, r := range operations {
			r.Name, r.Signature = r.Name+t, fmt.Sprintf(r.Signature, strings.ToLower(t))
			rows = append(rows, r)
		}
	}
	return in("sync/atomic", rows...)
}
