// Package format2sort holds frozen generated files for both forms of the sort directive, whose launches the runtime
// sequences. Never regenerate them.
package format2sort

type entry struct{ key, place int32 }

//gokernel:sort
func byKey(a, b entry) int { return int(a.key) - int(b.key) }

//gokernel:sort
func byLength(a, b string) int { return len(a) - len(b) }
