package runtime_test

import (
	"sync/atomic"

	"github.com/gokernel/gokernel/kernel"
)

// scramble takes time in proportion to rounds, and never returns 0.
func scramble(seed, rounds int) uint64 {
	h := uint64(seed) | 1
	for range rounds {
		h ^= h << 13
		h ^= h >> 7
		h ^= h << 17
	}
	return h
}

// search never finds anything.
//
//gokernel:kernel
func search(it kernel.Item, found []int32, rounds int) {
	if scramble(it.X()+it.Y(), rounds) == 0 {
		found[0] = 1
	}
}

// searchBy takes its rounds from memory.
//
//gokernel:kernel
func searchBy(it kernel.Item, found, rounds []int32) {
	if scramble(it.X()+it.Y(), int(rounds[0])) == 0 {
		found[0] = 1
	}
}

var patience int

// searchPatiently takes its rounds from a variable.
//
//gokernel:kernel
func searchPatiently(it kernel.Item, found []int32) {
	if scramble(it.X()+it.Y(), patience) == 0 {
		found[0] = 1
	}
}

//gokernel:kernel
func visit(it kernel.Item, visits []int32, rounds int) {
	size := it.Size()
	if i := (it.Z()*size.Y+it.Y())*size.X + it.X(); scramble(i, rounds) != 0 {
		visits[i]++
	}
}

// visitInGroups finds its element by its group.
//
//gokernel:kernel
func visitInGroups(it kernel.Item, visits []int32, rounds int) {
	if i := it.Group().X*it.GroupSize().X + it.Local().X; scramble(i, rounds) != 0 {
		visits[i]++
	}
}

//gokernel:kernel
func sumBytes(it kernel.Item, sums []int32, words []string) {
	word := words[it.X()]
	for i := range len(word) {
		sums[it.X()] += int32(word[i])
	}
}

type rates struct {
	base  int32
	steps []int32
}

var tariff *rates

//gokernel:kernel
func charge(_ kernel.Item, out *int32, step int) { *out = tariff.base + tariff.steps[step] }

type wallet struct{ lock, balance int32 }

//gokernel:kernel
func deposit(it kernel.Item, wallets []wallet) {
	a := &wallets[it.X()%len(wallets)]
	for !atomic.CompareAndSwapInt32(&a.lock, 0, 1) {
	}
	a.balance++
	atomic.StoreInt32(&a.lock, 0)
}
