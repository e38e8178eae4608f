package args

import (
	"cmp"
	"math/bits"
	"slices"
	"sort"
	"sync"
	"sync/atomic"
	"unsafe"
)

const (
	wordSize = unsafe.Sizeof(uintptr(0))

	chunkShift = 16 // a chunk has a bit for each of 1<<chunkShift numbers
	chunkBits  = 1 << chunkShift
	tableShift = 10
	tableSize  = 1 << tableShift
)

// A bitmap is a set of numbers, which are addresses divided by a word or more. Many goroutines may add to it at once.
// It is a page table of three levels, so it takes room only near its members. The zero value is empty.
type bitmap struct {
	top table[table[table[chunk]]]

	mu     sync.Mutex
	chunks []*chunk
}

type table[T any] [tableSize]atomic.Pointer[T]

type chunk struct {
	words [chunkBits / 64]atomic.Uint64
	first uintptr

	// After rank:
	ranks       *[chunkBits / 64]uint16 // how many members the words before each have
	rank, count int                     // how many the chunks before it have, and it
}

// find returns the chunk around n, or nil if that has no members.
func (b *bitmap) find(n uintptr) *chunk {
	i := uint64(n) >> chunkShift
	if middle := b.top[i>>(2*tableShift)%tableSize].Load(); middle != nil {
		if low := middle[i>>tableShift%tableSize].Load(); low != nil {
			return low[i%tableSize].Load()
		}
	}
	return nil
}

func (b *bitmap) create(n uintptr) *chunk {
	b.mu.Lock()
	defer b.mu.Unlock()
	i := uint64(n) >> chunkShift
	slot := &filled(&filled(&b.top[i>>(2*tableShift)%tableSize])[i>>tableShift%tableSize])[i%tableSize]
	if slot.Load() == nil {
		slot.Store(&chunk{first: n &^ (chunkBits - 1)})
		b.chunks = append(b.chunks, slot.Load())
	}
	return slot.Load()
}

func filled[T any](slot *atomic.Pointer[T]) *T {
	if slot.Load() == nil {
		slot.Store(new(T))
	}
	return slot.Load()
}

func (b *bitmap) word(n uintptr) *atomic.Uint64 {
	c := b.find(n)
	if c == nil {
		c = b.create(n)
	}
	return &c.words[n%chunkBits/64]
}

func (b *bitmap) has(n uintptr) bool {
	c := b.find(n)
	return c != nil && c.words[n%chunkBits/64].Load()>>(n%64)&1 != 0
}

// add reports whether n is new. If two goroutines add it at once, both may hear so.
func (b *bitmap) add(n uintptr) bool {
	word, bit := b.word(n), uint64(1)<<(n%64)
	if word.Load()&bit != 0 {
		return false
	}
	word.Or(bit)
	return true
}

// maskFrom returns the bits of n's word that stand for n and the numbers after it, up to and with last.
func maskFrom(n, last uintptr) uint64 {
	return ^uint64(0) << (n % 64) & (^uint64(0) >> (63 - min(last, n|63)%64))
}

// addAll adds the numbers from n to last.
func (b *bitmap) addAll(n, last uintptr) {
	for ; n <= last; n = (n | 63) + 1 {
		b.addBits(n, maskFrom(n, last))
	}
}

// addBits adds the members that a mask has for n's word.
func (b *bitmap) addBits(n uintptr, mask uint64) {
	if word := b.word(n); word.Load()&mask != mask {
		word.Or(mask)
	}
}

// A pen adds to bitmaps for one goroutine. Neighbours share a word, so it gathers their bits for one atomic operation.
// It holds several words, since allocations of different sizes lie apart.
type pen [32]heldWord

type heldWord struct {
	of   *bitmap
	word uintptr
	bits uint64
}

// slot returns where the pen would hold n.
func (p *pen) slot(n uintptr) *heldWord { return &p[n/64%uintptr(len(p))] }

// addAll is the bitmap's, but may take effect only at flush.
func (p *pen) addAll(b *bitmap, n, last uintptr) {
	for ; n <= last; n = (n | 63) + 1 {
		held := p.slot(n)
		if held.word != n/64 || held.of != b {
			if held.of != nil {
				held.of.addBits(held.word*64, held.bits)
			}
			held.of, held.word, held.bits = b, n/64, 0
		}
		held.bits |= maskFrom(n, last)
	}
}

func (p *pen) flush() {
	for _, held := range p {
		if held.of != nil {
			held.of.addBits(held.word*64, held.bits)
		}
	}
}

// hasAny reports whether a number from n to last is a member.
func (b *bitmap) hasAny(n, last uintptr) bool {
	for ; n <= last; n = (n | 63) + 1 {
		if c := b.find(n); c == nil {
			n |= chunkBits - 1
		} else if c.words[n%chunkBits/64].Load()&maskFrom(n, last) != 0 {
			return true
		}
	}
	return false
}

// between yields the members from n to last, in order.
func (b *bitmap) between(n, last uintptr, yield func(uintptr)) {
	for ; n <= last; n = (n | 63) + 1 {
		c := b.find(n)
		if c == nil {
			n |= chunkBits - 1
			continue
		}
		for word := c.words[n%chunkBits/64].Load() & maskFrom(n, last); word != 0; word &= word - 1 {
			yield(n&^63 + uintptr(bits.TrailingZeros64(word)))
		}
	}
}

// sorted returns the chunks so far, in order.
func (b *bitmap) sorted() []*chunk {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.SortedFunc(slices.Values(b.chunks), func(x, y *chunk) int { return cmp.Compare(x.first, y.first) })
}

// rank prepares rankOf, once nothing more is added, and returns the number of members.
func (b *bitmap) rank() (total int) {
	b.chunks = b.sorted()
	const step = 16                                                   // chunks for a core at a time
	_ = InParallel((len(b.chunks)+step-1)/step, func(job int) error { // nothing fails
		for _, c := range b.chunks[job*step : min(len(b.chunks), (job+1)*step)] {
			count := 0
			c.ranks = new([chunkBits / 64]uint16)
			for i := range c.words {
				c.ranks[i] = uint16(count)
				count += bits.OnesCount64(c.words[i].Load())
			}
			c.count = count
		}
		return nil
	})
	for _, c := range b.chunks {
		c.rank, total = total, total+c.count
	}
	return total
}

// rankOf returns how many members are less than n, or -1 if n is none.
func (b *bitmap) rankOf(n uintptr) int {
	if c := b.find(n); c != nil {
		return c.rankOf(n)
	}
	return -1
}

func (c *chunk) rankOf(n uintptr) int {
	i := n % chunkBits / 64
	word := c.words[i].Load() << (63 - n%64)
	if int64(word) >= 0 {
		return -1
	}
	return c.rank + int(c.ranks[i]) + bits.OnesCount64(word) - 1
}

// ranked undoes rankOf, and reports whether there is such a member.
func (b *bitmap) ranked(rank int) (uintptr, bool) {
	i := sort.Search(len(b.chunks), func(i int) bool { return b.chunks[i].rank+b.chunks[i].count > rank })
	if rank < 0 || i == len(b.chunks) {
		return 0, false
	}
	c := b.chunks[i]
	rank -= c.rank
	j := sort.Search(len(c.ranks), func(j int) bool { return int(c.ranks[j]) > rank }) - 1
	word := c.words[j].Load()
	for range rank - int(c.ranks[j]) {
		word &= word - 1
	}
	return c.first + uintptr(64*j+bits.TrailingZeros64(word)), true
}

// equal reports whether two ranked bitmaps have the same members.
func (b *bitmap) equal(other *bitmap) bool {
	return slices.EqualFunc(b.chunks, other.chunks, func(x, y *chunk) bool {
		return x.first == y.first && x.count == y.count && x.same(y)
	})
}

func (c *chunk) same(other *chunk) bool {
	for i := range c.words {
		if c.words[i].Load() != other.words[i].Load() {
			return false
		}
	}
	return true
}

// runs yields the chunk's runs of consecutive members, in order.
func (c *chunk) runs(yield func(first, count uintptr)) {
	var first, count uintptr
	for i := range c.words {
		n := c.first + uintptr(i)*64
		for word := c.words[i].Load(); word != 0; {
			skip := bits.TrailingZeros64(word)
			ones := bits.TrailingZeros64(^(word >> skip))
			if n += uintptr(skip); n != first+count {
				if count > 0 {
					yield(first, count)
				}
				first, count = n, 0
			}
			count, n, word = count+uintptr(ones), n+uintptr(ones), word>>(skip+ones)
		}
	}
	if count > 0 {
		yield(first, count)
	}
}

// meets reports whether two bitmaps have a member in common.
func (b *bitmap) meets(other *bitmap) bool {
	for _, c := range b.chunks {
		d := other.find(c.first)
		for i := 0; d != nil && i < len(c.words); i++ {
			if c.words[i].Load()&d.words[i].Load() != 0 {
				return true
			}
		}
	}
	return false
}
