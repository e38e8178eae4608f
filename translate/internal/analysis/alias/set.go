package alias

import (
	"slices"

	"github.com/gokernel/gokernel/translate/internal/ir"
)

// A Set is objects in order of ID. Nil is never among them. It never changes, so many pointers share one.
type Set = []*ir.Object

func setOf(objects []*ir.Object) Set {
	slices.SortFunc(objects, func(a, b *ir.Object) int { return a.ID - b.ID })
	return slices.Compact(objects)
}

// includes reports whether all of part is in set.
func includes(set, part Set) bool {
	switch {
	case len(part) > len(set):
		return false
	case len(part) == 0 || &part[0] == &set[0]:
		return true
	}
	for _, o := range part {
		i := slices.Index(set, o)
		if i < 0 {
			return false
		}
		set = set[i+1:]
	}
	return true
}

// union returns one of its operands if it can.
func union(a, b Set) Set {
	switch {
	case includes(a, b):
		return a
	case includes(b, a):
		return slices.Clip(b)
	}
	both := make(Set, 0, len(a)+len(b))
	for len(a) > 0 && len(b) > 0 {
		switch {
		case a[0] == b[0]:
			b = b[1:]
		case a[0].ID < b[0].ID:
			both, a = append(both, a[0]), a[1:]
		default:
			both, b = append(both, b[0]), b[1:]
		}
	}
	return slices.Clip(append(append(both, a...), b...))
}

// subset returns the objects that pass the test.
func subset(set Set, test func(*ir.Object) bool) Set {
	fails := func(o *ir.Object) bool { return !test(o) }
	if !slices.ContainsFunc(set, fails) {
		return set
	}
	return slices.DeleteFunc(slices.Clone(set), fails)
}
