package corpus

import (
	"net/netip"
	"unsafe"

	"github.com/gokernel/gokernel/kernel"
)

var landmarks = [4]uint64{1, 2, 3, 4}

//gokernel:kernel
func findsLandmark(it kernel.Item, p *uint64, out []bool) {
	out[it.X()] = unsafe.Pointer(p) == unsafe.Pointer(&landmarks[it.X()])
}

//gokernel:kernel
func measuresToLandmark(it kernel.Item, p *uint64, out []int) {
	out[it.X()] = int(uintptr(unsafe.Pointer(p)) - uintptr(unsafe.Pointer(&landmarks[it.X()])))
}

//gokernel:kernel
func overlapsLandmarks(it kernel.Item, s []uint64, out [][3]bool) {
	mark := landmarks[it.X():][:1]
	first, last := uintptr(unsafe.Pointer(&s[0])), uintptr(unsafe.Pointer(&s[len(s)-1]))
	at := uintptr(unsafe.Pointer(&mark[0]))
	out[it.X()] = [3]bool{first <= at && at <= last, first < at+8, *(*uint64)(unsafe.Pointer(uintptr(unsafe.Pointer(&landmarks)) + 8)) == 2}
}

// The order of two addresses must agree with their distance, though a schedule may choose one for a copy.
//
//gokernel:kernel
func ordersArguments(it kernel.Item, a, b []int32, width int) {
	i := it.X()
	for _, v := range b[i*width:][:width] {
		a[i] += v
	}
	if p, q := uintptr(unsafe.Pointer(&a[i])), uintptr(unsafe.Pointer(&b[i])); p < q != (int(q-p) > 0) || q < p != (int(p-q) > 0) {
		a[i] = -1
	}
}

// The two pointers are equal, though they are taken from different slices.
//
//gokernel:kernel
func keysByUnsafePointer(it kernel.Item, out []int) {
	i := it.X()
	m := map[unsafe.Pointer]int{unsafe.Pointer(&out[i]): i + 1}
	out[i] = m[unsafe.Pointer(&out[i:][0])]
}

//gokernel:kernel
func movesHandles(it kernel.Item, in, out []netip.Addr) {
	if a := in[it.X()]; a.Is4() {
		out[it.X()] = a.Next()
	}
}
