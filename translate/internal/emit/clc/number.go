package clc

import (
	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

// MaxObjects is how many objects a pointer has room for.
const MaxObjects = 1<<(64-format.OffsetBits) - 1

// Number gives a Ref to each argument, and to each other object of f that is in use. It reports whether they all fit.
// The order is the arguments, the objects outside banks, the banks and the heap.
func (k *Kernel) Number(f *ir.Func, arguments []*ir.Object, used map[*ir.Object]bool) bool {
	k.Numbers, k.tables = map[*ir.Object]int{}, map[*ir.Object]int64{}
	k.banks = map[ir.Space]*bank{ir.Private: {}, ir.Constant: {}}
	next := 1
	number := func(o *ir.Object, units int) { k.Numbers[o], next = next, next+units }
	for _, o := range arguments {
		number(o, 1)
	}
	var heap []*ir.Object
	banked, spare := crowded(f), MaxObjects-len(arguments)-len(used)
	for _, o := range f.Objects {
		switch {
		case !used[o] || o.Space == ir.Global:
		case o.Space == ir.Heap:
			heap = append(heap, o)
		case banked[o] && bankUnits(o) <= spare:
			b := k.banks[o.Space]
			b.objects, b.units, spare = append(b.objects, o), b.units+bankUnits(o), spare-bankUnits(o)
		default:
			number(o, 1)
		}
	}
	for _, b := range []*bank{k.banks[ir.Private], k.banks[ir.Constant]} {
		b.first = next
		for _, o := range b.objects {
			number(o, bankUnits(o))
		}
	}
	k.firstHeap = next
	for _, o := range heap {
		number(o, 1)
	}
	return next-1 <= MaxObjects
}
