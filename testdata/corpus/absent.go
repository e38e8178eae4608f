package corpus

import "github.com/gokernel/gokernel/kernel"

// Schedules load ahead of their items. In some launches of these kernels, what they would load is not there.

type rowTotals struct{ sums [200]int32 }

//gokernel:kernel
func sumRowsIfAsked(it kernel.Item, out *rowTotals, in []int32, n int) {
	for k := range n {
		if out != nil {
			out.sums[it.X()] += in[it.X()*n+k]
		}
	}
}

//gokernel:kernel
func weighMotesIfGiven(it kernel.Item, out []mote, in *[1]mote) {
	p := &out[it.X()]
	if p.mass++; in != nil {
		m := &in[it.X()]
		p.at[0] += m.at[0]*m.mass + m.speed[2]
	}
}

// Without parts it stores nothing, and its index has no value.
//
//gokernel:kernel
func sumRowsIntoPart(it kernel.Item, out, in []int32, n, parts int) {
	for k := range n {
		if parts > 0 {
			out[it.X()+100/parts/n+5000] += in[it.X()*n+k]
		}
	}
}
