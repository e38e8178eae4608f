package region

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestTreeAgreesWithAList(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	var tree Tree[uintptr]
	var held [64]bool // of the interval from 3i up to 3i+2
	for range 20000 {
		i := uintptr(r.IntN(len(held)))
		if held[i] = !held[i]; held[i] {
			tree.Insert(3*i, 3*i+2, i)
		} else {
			tree.Delete(3 * i)
		}
		start, end := uintptr(r.IntN(200)), uintptr(r.IntN(200))
		var want []uintptr
		for i := range uintptr(len(held)) {
			if held[i] && max(start, 3*i) < min(end, 3*i+2) {
				want = append(want, i)
			}
		}
		if got := slices.Collect(tree.Between(start, end)); !slices.Equal(got, want) {
			t.Fatalf("between %d and %d: got %v, want %v", start, end, got, want)
		}
	}
}

func (t *Tree[T]) height(i uint32) int {
	if i == 0 {
		return 0
	}
	return 1 + max(t.height(t.nodes[i].left), t.height(t.nodes[i].right))
}

func TestTreeStaysShallow(t *testing.T) {
	const bits, n = 16, 1 << 16
	random := rand.New(rand.NewPCG(5, 6)).Perm(n)
	for name, order := range map[string]func(int) int{
		"ascending":  func(i int) int { return i },
		"descending": func(i int) int { return n - i },
		"outwards":   func(i int) int { return n + i*(1-i%2*2) },
		"random":     func(i int) int { return random[i] },
	} {
		var tree Tree[int]
		for i := range n {
			at := uintptr(order(i))
			if tree.Insert(at, at+1, i); i%3 == 2 {
				tree.Delete(uintptr(order(i - 1)))
			}
		}
		if height := tree.height(tree.root); height > 3*bits {
			t.Errorf("%s: the height is %d", name, height)
		}
	}
}
