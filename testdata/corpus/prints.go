package corpus

import "github.com/gokernel/gokernel/kernel"

// prints has a value of each kind that a record can hold, and a print that a loop repeats.
//
//gokernel:kernel
func prints(it kernel.Item, names []string, scale float32, out []int) {
	i := it.X()
	println("item", i, uint8(i-1), i == 1, scale/float32(i), float64(scale)/3, names[i], complex(scale, -scale), complex(0.5, float64(i)))
	for k := range i {
		print(names[k][:1], k, "\n")
		out[i] += k + 1
	}
}
