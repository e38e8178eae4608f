package refused

import "github.com/gokernel/gokernel/kernel"

//gokernel:kernel
func growingScratch(it kernel.Item, out []int) {
	for k := range 3 {
		out[k] = len(kernel.LocalSlice[int](it, 8+k)) // want `same each time`
	}
}

//gokernel:kernel
func growingScratchOfLaunch(it kernel.Item, out []int, n int) {
	for k := range 2 {
		out[k] = len(kernel.LocalSlice[int](it, n<<k)) // want `same each time`
	}
}

//gokernel:kernel
func scratchOfItem(it kernel.Item, out []int) {
	n := 4
	defer func() { out[it.X()] = len(kernel.LocalSlice[int](it, n)) }() // want `same each time`
	if it.X() == 0 {
		n = 8
		return
	}
}

func bump(it kernel.Item, out []int) {
	out[it.X()] += *kernel.Local[int](it) // want `cannot tell this local memory`
}

//gokernel:kernel
func defersAndCalls(it kernel.Item, out []int) {
	defer bump(it, out)
	if out[0] == 0 {
		return
	}
	bump(it, out)
}
