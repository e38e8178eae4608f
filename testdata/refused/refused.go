// Package refused holds kernels that must be refused. A "want" comment gives the diagnostic of its line, as a
// regular expression that the message and its chain of calls must match.
package refused

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"reflect"
	"strconv"
	"sync"
	"unsafe"

	"refused/other"

	"github.com/gokernel/gokernel/kernel"
)

//gokernel:kernel
func writesHostMap(it kernel.Item, all []map[int]int) {
	all[0][it.X()] = 1 // want `the map all\[\] \(map\[int\]int\) is the host's`
}

//gokernel:kernel
func deletesFromHostMap(it kernel.Item, x any) {
	delete(x.(map[string]any), "") // want `the map x.*is the host's`
}

//gokernel:kernel
func comparesChannel(it kernel.Item, job *struct{ done chan bool }, out []bool) {
	out[it.X()] = job.done == nil // want `job.done \(chan bool\) cannot be passed`
}

//gokernel:kernel
func usesChannel(it kernel.Item, c chan int) {
	c <- it.X() // want `channel c \(chan int\)`
}

//gokernel:kernel
func startsGoroutine(it kernel.Item, out []int) {
	go func() { out[0] = 1 }() // want `goroutine`
}

//gokernel:kernel
func recovers(it kernel.Item, out []int) {
	defer func() { _ = recover() }() // want `recover`
	out[it.X()] = 1
}

//gokernel:kernel
func reflects(it kernel.Item, out []int) {
	_ = reflect.ValueOf(out).Method(0) // want `reflect`
}

//gokernel:kernel
func prints(it kernel.Item) {
	fmt.Println(it.X()) // want `fmt`
}

//gokernel:kernel
func removes(it kernel.Item, names []string) {
	_ = os.Remove(names[it.X()]) // want `operating system`
}

//gokernel:kernel
func locks(it kernel.Item, mu *sync.Mutex) {
	mu.Lock() // want `sync`
}

//gokernel:kernel
func usesGlobalRandom(it kernel.Item, out []uint64) {
	out[it.X()] = rand.Uint64() // want `rand`
}

//gokernel:kernel
func reinterprets(it kernel.Item, s []uint64) {
	*(*byte)(unsafe.Pointer(&s)) = byte(it.X()) // want `holds pointers`
}

func gather(it kernel.Item, n int) int {
	if n <= 1 {
		return 1
	}
	it.Barrier() // want `recursive function cannot use a barrier`
	return n * gather(it, n-1)
}

//gokernel:kernel
func recursesToBarrier(it kernel.Item, out []int) { out[it.X()] = gather(it, out[0]) }

type node struct {
	value int
	next  *node
}

var total int

//gokernel:kernel
func writesVariable(it kernel.Item) {
	total = it.X() // want `package-level`
}

//gokernel:kernel
func readsChangingVariable(it kernel.Item, out []int) {
	out[it.X()] = other.Level() // want `level`
}

//gokernel:kernel
func storesLocalMemory(it kernel.Item, rows [][]int) {
	rows[0] = kernel.LocalSlice[int](it, 4) // want `cannot leave a pointer to local memory in its arguments`
}

//gokernel:kernel
func storesClosure(it kernel.Item, out []func() int) {
	x := it.X()
	out[x] = func() int { return x } // want `cannot leave a function value of its own`
}

//gokernel:kernel
func returnsItem(it kernel.Item, out []any) {
	out[0] = it // want `cannot leave a kernel.Item`
}

//gokernel:kernel
func sizesLocalByItem(it kernel.Item, out []int) {
	s := kernel.LocalSlice[int](it, out[it.X()]) // want `LocalSlice`
	out[it.X()] = s[0]
}

//gokernel:kernel
func readsInternalVariable(it kernel.Item, out []int) {
	out[it.X()] = other.Scale() // want `settings.Scale.*other packages may change it; .*frozen=`
}

//gokernel:kernel
func readsWhatAClosureWrites(it kernel.Item, out []int) {
	out[it.X()] = other.At(it.X()) // want `other.table.*may change it`
}

//gokernel:kernel
func readsThroughInterface(it kernel.Item, out []int) {
	out[it.X()] = other.Pick(it.X() > 0, &other.Cell{Value: 5}).Get() // want `other.live`
}

//gokernel:kernel
func mightRecover(it kernel.Item, out []int) {
	safe := false
	defer func() { // want `recover`
		if safe {
			_ = recover()
		}
		out[it.X()] *= 2
	}()
	out[it.X()] = 21
}

//gokernel:kernel
func sharesItem(it kernel.Item, out []int) {
	out[it.X()] = kernel.GroupBroadcast(it, it, 0).X() // want `kernel.Item cannot lie in local memory`
}

//gokernel:kernel
func storesItem(it kernel.Item, items []struct{ it kernel.Item }) {
	items[it.X()].it = it // want `kernel.Item cannot lie in .*an argument`
}

//gokernel:kernel
func sharesBoxedItem(it kernel.Item, out []int) {
	first := kernel.Local[any](it)
	if it.Local().X == 0 {
		*first = it // want `other items cannot reach`
	}
	it.Barrier()
	out[it.X()] = (*first).(kernel.Item).X()
}

//gokernel:kernel
func recoversFromCallee(it kernel.Item, out []int) {
	defer func() { _ = recover() }() // want `recover`
	func() { out[0] = 1 }()
}

//gokernel:kernel
func readsUnprintableText(it kernel.Item, format string, out []int) {
	out[0] = len(fmt.Sprintf("%p", out))      // want `cannot print an address`
	out[1] = len(fmt.Sprintf(format, it.X())) // want `format is not a constant`
	_ = fmt.Errorf(format, it.X())            // want `format is not a constant`

	out[2] = len(fmt.Sprintf("%1"+strconv.Itoa(out[0])+"d", 1)) // want `format is not a constant`
	out[3] = len(fmt.Sprintf(strconv.Itoa(out[0])+"%d", 1))     // want `format is not a constant`
	out[4] = len(fmt.Sprintf("%"+strconv.Itoa(out[0])+"+d", 1)) // want `format is not a constant`
}

//gokernel:kernel
func leavesLonePointer(it kernel.Item, p *byte, address uintptr, out []uint64) {
	out[0] = *(*uint64)(unsafe.Pointer(p))       // want `may lead beyond the (byte|uint8)`
	out[1] = *(*uint64)(unsafe.Pointer(address)) // want `uintptr cannot become a pointer`
}

//gokernel:kernel
func decodesJSON(it kernel.Item, text []byte, out []int) {
	_ = json.Unmarshal(text, &out[it.X()]) // want `json.Unmarshal uses reflection`
}
