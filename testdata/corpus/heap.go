package corpus

import (
	"slices"
	"strings"

	"github.com/gokernel/gokernel/kernel"
)

//gokernel:kernel
func allocations(it kernel.Item, name string, a, b, out []uint64) {
	out[it.X()] = allocationCase(name, a[it.X()], b[it.X()])
}

func allocationCase(name string, a, b uint64) uint64 {
	n := gcd(a%29, a%29) // no analysis finds a bound for that
	switch name {
	case "make":
		s := make([]uint16, n, n+b%3)
		s[b%(n+1)] = uint16(a)
		return uint64(s[a%n]) + uint64(cap(s))
	case "impossibleLength":
		return uint64(len(make([]uint64, n)) + int(make([]int64, (b&3)<<61|n+1)[n]))
	case "impossibleLengthUnused":
		return uint64(len(make([]int64, (b&1)<<60|n)))
	case "append":
		var s []uint64
		for i := range n {
			s = append(s, i*b)
		}
		return mix(append(s, s...)...)
	case "sharedAfterAppend":
		s := make([]uint64, n, n+1)
		first, second := append(s, a), append(s, b)
		return mix(first[n], second[n], append(first, 1)[n])
	case "rowsInTurn":
		row := make([]uint64, n+1)
		for i := range b % 5 {
			next := []uint64{i}
			for _, v := range row {
				next = append(next, v+next[len(next)-1]+1)
			}
			row = next
		}
		return mix(row...)
	case "scratchInLoop":
		var sum uint64
		for i := range n {
			scratch := make([]uint64, 1+(i*b)%(n+1))
			sum = mix(sum, scratch[a%uint64(len(scratch))])
			scratch[b%uint64(len(scratch))] = i
		}
		return sum
	case "jagged":
		rows := make([][]byte, n)
		for i := range rows {
			rows[i] = append(make([]byte, i), byte(b))
		}
		var sum uint64
		for _, row := range rows {
			sum = mix(sum, digest(row))
		}
		return sum
	case "list":
		var head *branch
		for i := range n {
			head = &branch{key: i ^ b, left: head}
		}
		var sum uint64
		for p := head; p != nil; p = p.left {
			sum = mix(sum, p.key, bit(p == head))
		}
		return sum
	case "closures":
		var steps []func() uint64
		for i := range n {
			steps = append(steps, func() uint64 { i += b; return i })
		}
		var sum uint64
		for _, step := range slices.Backward(steps) {
			sum = mix(sum, step(), step())
		}
		return sum
	case "strings":
		text := ""
		for i := range n {
			text = string(rune(0x3b1+i%9)) + text + " x"[:i%3]
		}
		return digest(strings.Join(strings.Fields(text), "-")) + uint64(len([]rune(text)))
	case "deferInLoop":
		return deferEach(n, b)
	case "deferInIterator":
		return deferOver(n%4, b)
	}
	panic(noSuchCase)
}

func deferEach(n, v uint64) (r uint64) {
	defer func() { r ^= 1 }()
	for i := range n {
		if i%3 == 0 {
			defer func(by uint64) { r = mix(r, by, i) }(v + i)
		} else {
			defer accumulate(&r, 0)
		}
	}
	return v
}

func deferOver(n, v uint64) (r uint64) {
	for x := range slices.Values([]uint64{v, 2, 3}[:n]) {
		defer func() { r = mix(r, x) }()
	}
	return 7
}

// hoards changes its argument before it allocates, so a launch that runs out must be undone.
//
//gokernel:kernel
func hoards(it kernel.Item, sizes []int) {
	sizes[it.X()]++
	s := make([]int32, sizes[it.X()])
	s[len(s)/2] = 5
	sizes[it.X()] += int(s[(len(s)+1)/2] + s[len(s)/2])
}

//gokernel:foreach
func plumb(depth int) int {
	if depth == 0 {
		return 0
	}
	return plumb(depth-1)%1000003 + 1
}

//gokernel:foreach
func hugeFrame(i int) int {
	var table [1 << 16]int
	table[i] = i
	return table[i] + table[i/2]
}
