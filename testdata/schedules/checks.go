// Package schedules pins what makes kernels fast: which run-time checks they keep, which variants they have, and which
// of those a launch takes. Package conformance reads its comments, and runs its tests.
//
// A line with no mark has no check in any variant. One marked "guarded" has some in the general variant alone, and one
// marked "kept" lists the kinds that the fast variant has too.
package schedules

import (
	"encoding/binary"
	"image"
	"math/bits"

	"github.com/gokernel/gokernel/kernel"
)

//gokernel:kernel
func ownElement(it kernel.Item, out, in []int32, by *int32) {
	x := in[it.X()] // guarded
	x *= *by        // guarded
	x += in[it.X()]
	out[it.X()] = x // guarded
}

//gokernel:kernel
func tested(it kernel.Item, out []int32, at []int) {
	if x := it.X(); x < len(out) {
		out[x] = 1
	}
	i := at[it.X()] // guarded
	if i >= 0 && i < len(out) {
		out[i] = 2
	}
	if uint(i+1) < uint(len(out)) {
		out[i+1] = 3
	}
	if i < len(out) {
		out[i] = 4 // kept: index
	}
}

//gokernel:kernel
func loopsOverSlices(_ kernel.Item, out *[1]int32, a, b []int32) {
	var sum int32
	for i := range a {
		sum += a[i]
	}
	for i := len(a) - 1; i >= 0; i-- {
		sum ^= a[i]
	}
	for i := 1; i < len(a); i++ {
		sum += a[i] - a[i-1]
	}
	for i := 0; i+1 < len(a); i += 2 {
		sum += a[i] * a[i+1]
	}
	for i := range min(len(a), len(b)) {
		sum += a[i] * b[i]
	}
	for rest := a; len(rest) >= 4; rest = rest[4:] {
		sum += rest[3]
	}
	for i := range a {
		sum -= b[i] // guarded
	}
	out[0] = sum // guarded
}

//gokernel:kernel
func tables(it kernel.Item, out []int32, in []uint32, table []int32) {
	var small [64]int32
	x := in[it.X()] // guarded
	small[x&63]++
	small[x%64]++
	small[x>>26]++
	small[min(x, 63)]++
	small[bits.OnesCount32(x)]++
	small[x>>25]++                     // kept: index
	small[int32(x)%64]++               // kept: index
	sum := table[uint8(x)]             // guarded
	sum += table[uint16(x)]            // kept: index
	out[it.X()] = sum + small[x>>8&63] // guarded
}

//gokernel:kernel
func arithmetic(it kernel.Item, out []int, d, shift int) {
	x := out[it.X()] // guarded
	sum := x / 10
	sum += x / (x&7 + 1)
	sum += x / d      // guarded
	sum += x << shift // guarded
	sum += 1 << (x & 31)
	sum += 100 / x // kept: division
	sum += 1 << x  // kept: shift
	out[it.X()] = sum
}

//gokernel:kernel
func rows(it kernel.Item, out []float32, matrix []float32, n int) {
	row := matrix[it.X()*n:][:n] // guarded
	var sum float32
	for k := range n {
		sum += row[k]
	}
	out[it.X()] = sum // guarded
}

//gokernel:kernel
func stencil(it kernel.Item, out, in []float32, width, height int) {
	x, y := it.X(), it.Y()
	sum := in[y*width+(x+1)%width]        // guarded
	sum += in[max(y-1, 0)*width+x]        // guarded
	sum += in[min(y+1, height-1)*width+x] // guarded
	if x > 0 {
		sum += in[y*width+x-1] // guarded
	}
	out[y*width+x] = sum // guarded
}

//gokernel:kernel
func words(it kernel.Item, out []uint32, data []byte) {
	word := data[4*it.X():]               // guarded
	x := binary.LittleEndian.Uint32(word) // guarded
	x += uint32(binary.BigEndian.Uint16(word[2:]))
	out[it.X()] = x // guarded
}

//gokernel:kernel
func pixels(it kernel.Item, out []uint8, m *image.Gray) {
	at := it.Y()*m.Stride + it.X() // guarded
	out[at] = m.Pix[at]            // guarded
}

//gokernel:kernel
func search(it kernel.Item, out []int, sorted []int32, lists [][]int32) {
	list := lists[it.X()] // guarded
	found := 0
	for _, x := range list {
		for i := 0; i < len(sorted) && sorted[i] < x; i++ {
			found++
		}
	}
	found += int(list[0])          // kept: index
	found += len(sorted[list[0]:]) // kept: slice bounds
	out[it.X()] = found            // guarded
}

//gokernel:kernel
func tile(it kernel.Item, out []int32) {
	sized := kernel.LocalSlice[int32](it, it.GroupSize().X)
	sized[it.Local().X] = 1 // guarded
	fixed := kernel.Local[[64]int32](it)
	fixed[it.Local().X] = 2                                 // guarded
	out[it.X()] = sized[it.Local().X] + fixed[it.Local().X] // guarded
}

//gokernel:kernel
func farApart(it kernel.Item, out, in []int32, hashes []uint32) {
	sum := in[it.X()+65536]           // guarded
	sum += in[it.X()*100_000]         // guarded
	sum += in[len(in)-1<<20+it.X()]   // guarded
	hash := hashes[it.X()]            // guarded
	sum += in[hash&(1<<22-1)]         // guarded
	out[it.X()] = sum + in[hash>>5+7] // kept: index
}

// Its guard must hold when its slices are just long enough.
//
//gokernel:kernel
func spans(it kernel.Item, out, in, weights []int32, k int) {
	i, sum := it.X(), int32(0)
	for _, v := range in[max(0, i-k):min(len(in), i+k+1)] { // guarded
		sum += v
	}
	for _, v := range in[i*len(in)/len(out) : (i+1)*len(in)/len(out)] { // guarded
		sum += v
	}
	for j, row := i, 0; j < len(in); j, row = j+len(out), row+1 {
		sum += in[j] * weights[row] // guarded
	}
	out[i] = sum // guarded
}

// Only a query as long as the longest slice would pass a guard.
//
//gokernel:kernel
func loadedLength(it kernel.Item, out, query []int32, rows [][]int32) {
	for i := range rows[it.X()] { // guarded
		out[it.X()] += query[i] // kept: index
	}
}
