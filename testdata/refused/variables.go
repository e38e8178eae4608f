package refused

import (
	"refused/other"

	"github.com/gokernel/gokernel/kernel"
)

//gokernel:kernel
func readsWhatEscaped(it kernel.Item, out []int) {
	out[0] = other.Registered() // want `other.registered.*may change it`
	out[1] = other.Posted()     // want `other.posted.*may change it`
	out[2] = other.Selected()   // want `other.selected.*may change it`
	out[3] = other.Thrown()     // want `other.thrown.*may change it`
}

//gokernel:kernel
func comparesWithUnnameable(it kernel.Item, c *other.Cell, out []bool) {
	out[it.X()] = c == other.End() // want `cannot be compared.*other.end`
}

//gokernel:kernel
func assignsKeptCounter(it kernel.Item, out []int) {
	var kept [4]*int
	for i := 0; i < 4; i++ { // want `bound`
		kept[i] = &i
		i -= out[i]
	}
	out[it.X()] = *kept[out[0]]
}

//gokernel:kernel
func appendsPastCapacity(it kernel.Item, out []int) {
	stack := make([]int, 0, 16)
	for _, v := range out {
		stack = append(stack, v) // want `bound`
	}
	out[it.X()] = stack[out[0]]
}
