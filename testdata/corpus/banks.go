package corpus

import (
	"sync/atomic"

	"github.com/gokernel/gokernel/kernel"
)

// These kernels have accesses that choose among enough private arrays, or constants, for those to share a bank.

type bankedCell struct {
	count int32
	tag   uint8
	name  string
}

// stirCells recurses, so that the kernel has a routine.
func stirCells(cells []bankedCell, depth int) (sum int) {
	if depth == 0 {
		return 0
	}
	c := &cells[depth%len(cells)]
	sum = stirCells(cells, depth-1) * 31
	c.tag += c.name[depth%len(c.name)]
	return sum + int(atomic.AddInt32(&c.count, int32(c.tag)))
}

//gokernel:kernel
func banked(it kernel.Item, sums []int, names []string, host []bankedCell) {
	i := it.X()
	words := [...]string{"a", "fifteen letters", "sixteen letters!", "seventeen letters", "eight ch", "xy", "thirty-two letters, two units..."}
	var a, b, c [1]bankedCell
	var d, e [2]bankedCell
	var f, g [3]bankedCell
	all := [...][]bankedCell{a[:], b[:], c[:], d[:], e[1:], f[:], g[2:], host[i : i+1]}
	for j, cells := range all[:7] {
		for k := range cells {
			cells[k] = bankedCell{count: int32(j), name: words[(i+j+k)%len(words)]}
		}
	}
	sum := stirCells(all[i%8], i%5+1) + stirCells(all[i/8%8], 3)
	for _, cell := range [...]bankedCell{a[0], b[0], c[0], d[0], d[1], e[0], e[1], f[0], f[2], g[1], g[2]} {
		sum = sum*7 + int(cell.count) + int(cell.tag)
	}
	if &all[i%8][0] == &all[i/8%8][0] {
		sum++
	}
	sums[i], names[i] = sum, all[i%7][0].name[1:]
}
