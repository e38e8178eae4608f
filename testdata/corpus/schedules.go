package corpus

import "github.com/gokernel/gokernel/kernel"

//gokernel:kernel
func addPairs(it kernel.Item, out, in []int32, width int) {
	i := it.X()
	out[i] = in[i] + in[i+4]
}

//gokernel:kernel
func flipGrid(it kernel.Item, out, in []int32, width int) {
	x, y := it.X(), it.Y()
	out[x*width+y] = in[y*width+x]
}

//gokernel:kernel
func squareMatrix(it kernel.Item, out, in []int32, width int) {
	x, y, sum := it.X(), it.Y(), int32(0)
	for k := range width {
		sum += in[y*width+k] * in[k*width+x]
	}
	out[y*width+x] = sum
}

// These loops check their loaded index late, and their counter at once.

//gokernel:kernel
func gatherUnsigned(it kernel.Item, out, in, picks []int32, ends []uint64) {
	sum, end := int32(0), ends[1]
	for j := ends[0]; j < end; j++ {
		sum += in[picks[j]]
	}
	out[0] = sum
}

//gokernel:kernel
func gatherByLength(it kernel.Item, out, in []int32, words []string) {
	sum := int32(0)
	for j := 0; j < len(words); j++ {
		sum += in[len(words[j])]
	}
	out[0] = sum
}
