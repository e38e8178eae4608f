package corpus

import (
	"iter"
	"sort"
	"sync/atomic"

	"github.com/gokernel/gokernel/kernel"
)

//gokernel:kernel
func calls(it kernel.Item, name string, a, b, out []uint64) {
	out[it.X()] = callCase(name, a[it.X()], b[it.X()])
}

func callCase(name string, a, b uint64) uint64 {
	switch name {
	case "twoCalls":
		return paths(a%7, b%5)
	case "mutual":
		return zig(a%23, b) + 3*zag(b%9, a)
	case "tail":
		return gcd(a, b)
	case "severalResults":
		low, high, odd := halves(a, b%12)
		return mix(low, word(high), bit(odd))
	case "ownVariable":
		total := a
		accumulate(&total, b%9)
		return total
	case "ownArray":
		return shuffles([3]uint64{a, b, 1}, a%4)
	case "bigResult":
		grown := grow(a, b%4)
		return mix(grown[:]...)
	case "callInLoop":
		return partitions(a%9, b%4+1)
	case "closure":
		var seen []uint64
		var visit func(n uint64)
		visit = func(n uint64) {
			if seen = append(seen, n); n < 20 {
				visit(2*n + 1)
				visit(2*n + 2)
			}
		}
		visit(a % 8)
		return mix(seen...) + b
	case "interfaces":
		return expressionOf(a, 3+b%2).value(b)
	case "nestedEquality":
		return bit(wrapped(a%6, b&1) == wrapped(b%6, a&1))
	case "iterator":
		var sum uint64
		for v := range plant(a, b%14).all() {
			if sum = mix(sum, v); v%7 == 0 {
				break
			}
		}
		return sum
	case "mergeSort":
		s := make([]uint64, b%19)
		for i := range s {
			s[i] = mix(a, uint64(i)) % 100
		}
		return mix(mergeSort(s)...)
	case "deferred":
		return unwinding(a%5, b)
	case "faultInLibrary":
		first, second := make(ranking, 13), make(ranking, 13)
		sort.Sort(overlong{first, int(a % 2 * b % 3)})
		sort.Sort(overlong{second, int(a % 3 / 2)})
		return uint64(len(first))
	case "longFault":
		return complain("deep", a%4, b%3)
	}
	panic(noSuchCase)
}

func paths(x, y uint64) uint64 {
	if x == 0 || y == 0 {
		return 1 + x
	}
	return paths(x-1, y)*3 + paths(x, y-1) + x
}

func zig(n, v uint64) uint64 {
	if n == 0 {
		return v
	}
	return zag(n-1, v*3) ^ n
}

func zag(n, v uint64) uint64 {
	if n < 2 {
		return v + 1
	}
	return zig(n-2, v+n)
}

func gcd(a, b uint64) uint64 {
	if b == 0 {
		return a
	}
	return gcd(b, a%b)
}

func halves(v, n uint64) (uint64, float32, bool) {
	if n == 0 {
		return v & 0xff, 1, v&1 == 1
	}
	weight := float32(v & 15)
	low, high, odd := halves(v>>1, n-1)
	return low + v&1, float32(high*0.5) + weight, !odd
}

func accumulate(total *uint64, n uint64) {
	own := n
	if n > 0 {
		accumulate(&own, n-1)
		accumulate(total, n/3)
	}
	*total = mix(*total, own)
}

func shuffles(v [3]uint64, n uint64) uint64 {
	if n == 0 {
		return mix(v[:]...)
	}
	var sum uint64
	for i := range n {
		v[i], v[(i+n)%3] = v[(i+n)%3], v[i]+1
		sum += shuffles(v, n-1) + v[sum%3]
	}
	return sum
}

func grow(seed, n uint64) (v [70]uint64) {
	if n > 0 {
		left, right := grow(seed+1, n-1), grow(seed*3, n-1)
		for i := range v {
			v[i] = left[i] + 2*right[69-i]
		}
	}
	v[seed%70] += seed
	return v
}

func partitions(n, least uint64) (count uint64) {
	for first := least; first <= n; first++ {
		if first == n {
			count++
		} else if first%3 != 0 {
			count += partitions(n-first, first)
		}
	}
	return count
}

type (
	expression interface{ value(x uint64) uint64 }
	literal    uint64
	unknown    struct{}
	negation   struct{ of expression }
	series     []expression
	fraction   struct{ top, bottom expression }
)

func (l literal) value(uint64) uint64     { return uint64(l) }
func (unknown) value(x uint64) uint64     { return x }
func (n negation) value(x uint64) uint64  { return -n.of.value(x) }
func (q *fraction) value(x uint64) uint64 { return q.top.value(x) / q.bottom.value(x) }

func (s series) value(x uint64) (sum uint64) {
	for _, e := range s {
		sum += e.value(x)
	}
	return sum
}

func expressionOf(seed, depth uint64) expression {
	seed = mix(seed, depth) >> 9
	switch {
	case depth == 0 && seed%2 == 0:
		return literal(seed % 99)
	case depth == 0:
		return unknown{}
	case seed%3 == 0:
		return negation{expressionOf(seed, depth-1)}
	case seed%3 == 1:
		return &fraction{expressionOf(seed, depth-1), expressionOf(seed+1, 0)}
	}
	return series{expressionOf(seed, depth-1), expressionOf(seed+1, depth-1), literal(1)}
}

func wrapped(depth, v uint64) expression {
	var e expression = literal(v)
	for range depth {
		e = negation{e}
	}
	return e
}

type branch struct {
	key         uint64
	left, right *branch
}

func (b *branch) with(key uint64) *branch {
	switch {
	case b == nil:
		return &branch{key: key}
	case key < b.key:
		b.left = b.left.with(key)
	default:
		b.right = b.right.with(key)
	}
	return b
}

func plant(seed, n uint64) (root *branch) {
	for i := range n {
		root = root.with(mix(seed, i) >> 58)
	}
	return root
}

func (b *branch) all() iter.Seq[uint64] {
	return func(yield func(uint64) bool) { b.walk(yield) }
}

func (b *branch) walk(yield func(uint64) bool) bool {
	return b == nil || b.left.walk(yield) && yield(b.key) && b.right.walk(yield)
}

func mergeSort(s []uint64) []uint64 {
	if len(s) < 2 {
		return s
	}
	left, right := mergeSort(s[:len(s)/2]), mergeSort(s[len(s)/2:])
	merged := make([]uint64, 0, len(s))
	for len(left) > 0 && len(right) > 0 {
		if right[0] < left[0] {
			left, right = right, left
		}
		merged, left = append(merged, left[0]), left[1:]
	}
	return append(append(merged, left...), right...)
}

func unwinding(n, v uint64) (r uint64) {
	defer func() { r = mix(r, n) }()
	if n == 0 {
		return v
	}
	return unwinding(n-1, v+r) + 1
}

type ranking = sort.IntSlice

// An overlong makes package sort fault in its own code, with no line of this module on the way.
type overlong struct {
	ranking
	extra int
}

func (o overlong) Len() int { return len(o.ranking) + o.extra }

func complain(text string, n, m uint64) uint64 {
	if n == 0 && m == 0 {
		panic(text)
	} else if n == 0 {
		return digest(text)
	}
	return 1 + complain(text+"er", n-1, m)
}

// tangled has 2¹⁴ calls of a function, which are too many to inline.
//
//gokernel:kernel
func tangled(it kernel.Item, out []uint64) {
	var state [4]uint64
	state[out[it.X()]%4] = 1
	out[it.X()] = stir7(&state, out[it.X()]) + mix(state[:]...)
}

func stir0(s *[4]uint64, x uint64) uint64 { s[x%4] += x; return x*x>>3 + s[x>>8%4] }
func stir1(s *[4]uint64, x uint64) uint64 { return stir0(s, stir0(s, stir0(s, stir0(s, x)))) }
func stir2(s *[4]uint64, x uint64) uint64 { return stir1(s, stir1(s, stir1(s, stir1(s, x)))) }
func stir3(s *[4]uint64, x uint64) uint64 { return stir2(s, stir2(s, stir2(s, stir2(s, x)))) }
func stir4(s *[4]uint64, x uint64) uint64 { return stir3(s, stir3(s, stir3(s, stir3(s, x)))) }
func stir5(s *[4]uint64, x uint64) uint64 { return stir4(s, stir4(s, stir4(s, stir4(s, x)))) }
func stir6(s *[4]uint64, x uint64) uint64 { return stir5(s, stir5(s, stir5(s, stir5(s, x)))) }

func stir7(s *[4]uint64, x uint64) uint64 {
	if x%64 != 1 {
		return stir2(s, x)
	}
	return stir6(s, stir6(s, stir6(s, stir6(s, x))))
}

//gokernel:kernel
func pathsOfNeighbour(it kernel.Item, out []uint64) {
	shared := kernel.LocalSlice[uint64](it, it.GroupSize().X)
	shared[it.Local().X] = paths(out[it.X()]%5, 3)
	it.Barrier()
	out[it.X()] = gcd(shared[(it.Local().X+1)%len(shared)], 360/out[it.X()])
}

//gokernel:kernel
func listLeaves(it kernel.Item, n *atomic.Int32, leaves []uint64) {
	addLeaves(n, leaves, uint64(it.X())+8)
}

func addLeaves(n *atomic.Int32, leaves []uint64, node uint64) {
	if node >= 32 {
		leaves[n.Add(1)-1] = node
		return
	}
	addLeaves(n, leaves, 2*node)
	addLeaves(n, leaves, 2*node+1)
}

//gokernel:foreach
func tailOnly(v [2]uint64) uint64 { return gcd(v[0], v[1]) }

//gokernel:foreach
func constantDepth(v uint64) uint64 { return paths(3, 2) * zig(6, v) }
