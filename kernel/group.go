package kernel

// A Number is an integer or a float.
type Number interface {
	Word | ~int8 | ~uint8 | ~int16 | ~uint16 | ~float32 | ~float64
}

// GroupSum returns the sum of v over the item's group.
//
// Like the other group functions, it holds barriers, so every item that has not returned must call it; those that
// have returned are left out. Floats are added in the same order on every device.
func GroupSum[T Number](it Item, v T) T {
	return groupFold(it, v, false, func(a, b T) T { return a + b })
}

// GroupMin returns the least v in the item's group, as min does.
func GroupMin[T Number](it Item, v T) T {
	return groupFold(it, v, false, func(a, b T) T { return min(a, b) })
}

// GroupMax returns the greatest v in the item's group, as max does.
func GroupMax[T Number](it Item, v T) T {
	return groupFold(it, v, false, func(a, b T) T { return max(a, b) })
}

// GroupScan returns the sum of v over this item and those before it in its group. Items are in order of Z, then Y,
// then X.
func GroupScan[T Number](it Item, v T) T {
	return groupFold(it, v, true, func(a, b T) T { return a + b })
}

// GroupBroadcast returns the v of the group's item number from, in the order of [GroupScan].
// It panics if there is no such item, or if that item has returned.
func GroupBroadcast[T any](it Item, v T, from int) T {
	self, n := rank(it)
	rounds, sent := LocalSlice[uint32](it, n), Local[offer[T]](it)
	round := rounds[self] + 1
	rounds[self] = round
	if self == from {
		sent.value, sent.round = v, round
	}
	it.Barrier()
	v, ok := sent.value, sent.round == round
	it.Barrier()
	if !ok {
		panic("kernel.GroupBroadcast: the group has no running item of that number")
	}
	return v
}

// An offer is a value, and the number of the call that gave it. An item that has returned leaves an old number.
type offer[T any] struct {
	value T
	round uint32
}

// rank returns the item's number in its group, and the number of items there.
func rank(it Item) (self, n int) {
	l, size := it.Local(), it.GroupSize()
	return (l.Z*size.Y+l.Y)*size.X + l.X, size.X * size.Y * size.Z
}

// blockSize is how many offers one item folds.
const blockSize = 32

// groupFold works in two levels: the first running item of each block folds the block, and then every item folds the
// blocks. A tree would give work to items that may have returned.
func groupFold[T Number](it Item, v T, prefix bool, op func(a, b T) T) T {
	self, n := rank(it)
	items, blocks := LocalSlice[offer[T]](it, n), LocalSlice[offer[T]](it, (n+blockSize-1)/blockSize)
	round, block := items[self].round+1, self/blockSize
	items[self].value, items[self].round = v, round
	it.Barrier()

	first := block * blockSize
	for items[first].round != round {
		first++
	}
	if first == self {
		for i := self + 1; i < min(n, (block+1)*blockSize); i++ {
			if items[i].round == round {
				v = op(v, items[i].value)
				if prefix {
					items[i].value = v
				}
			}
		}
		blocks[block].value, blocks[block].round = v, round
	}
	it.Barrier()

	end := len(blocks)
	if prefix {
		end = block
	}
	var total T
	found := false
	for i := range end {
		if blocks[i].round == round {
			total, found = join(total, found, blocks[i].value, op), true
		}
	}
	if prefix {
		return join(total, found, items[self].value, op)
	}
	return total
}

// join needs no identity, which min and max lack, and which would turn a sum's -0 into 0.
func join[T Number](total T, found bool, v T, op func(a, b T) T) T {
	if found {
		return op(total, v)
	}
	return v
}
