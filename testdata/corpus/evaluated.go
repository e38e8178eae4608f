package corpus

import (
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/gokernel/gokernel/kernel"
)

//gokernel:kernel
func evaluated(it kernel.Item, name string, a, b, out []uint64) {
	out[it.X()] = evaluatedCase(name, a[it.X()], b[it.X()])
}

// evaluatedCase makes calls that are tried at generation, and must keep their faults.
func evaluatedCase(name string, a, _ uint64) uint64 {
	if a%2 == 0 {
		return misstep("")
	}
	switch name {
	case "nilLock":
		return misstep("lock")
	case "nilSlice":
		return misstep("slice")
	case "nilString":
		return misstep("string")
	case "storeOfNoBytes":
		return misstep("store")
	case "lookupInNilMap":
		return misstep("lookup")
	case "deleteFromNilMap":
		return misstep("delete")
	case "nilInValue":
		return misstep("nil")
	case "twoTypesInValue":
		return misstep("types")
	}
	panic(noSuchCase)
}

func misstep(how string) uint64 {
	var (
		lock  *sync.Mutex
		text  []byte
		empty *struct{}
		table map[any]uint64
		value atomic.Value
	)
	switch how {
	case "lock":
		lock.Lock()
	case "slice":
		return uint64(len(unsafe.Slice(unsafe.SliceData(text), len(how))))
	case "string":
		return uint64(len(unsafe.String(unsafe.SliceData(text), len(how))))
	case "store":
		*empty = struct{}{}
	case "lookup":
		return table[[]int{}]
	case "delete":
		delete(table, []int{})
	case "nil":
		value.Store(nil)
	case "types":
		value.Store(1)
		value.Store(how)
	}
	return 1
}
