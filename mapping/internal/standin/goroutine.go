package standin

import "sync"

// A goroutine runs to its end as soon as it is started, so whatever would have to wait can never go on.

const waits = "a device runs each goroutine to its end at once, so it cannot wait "

// A Channel is what a channel of the item's points to.
type Channel[T any] struct {
	size   int
	queue  []T // from head on; those past size are of senders that wait
	head   int
	closed bool
}

// Open makes c a channel with a buffer of that size.
func Open[T any](c *Channel[T], size int) { c.size = size }

// Send sends v. If that is the last thing that its goroutine does, it may wait for ever.
func Send[T any](c *Channel[T], v T, last bool) {
	switch {
	case c == nil && last:
		return
	case c == nil:
		panic(waits + "for a nil channel")
	case c.closed:
		panic("send on closed channel")
	case !last && len(c.queue)-c.head >= c.size:
		panic(waits + "for room in a channel")
	}
	c.queue = append(c.queue, v)
}

// Receive returns the next value, and whether one was sent.
func Receive[T any](c *Channel[T]) (v T, ok bool) {
	if c == nil || c.head == len(c.queue) {
		if c == nil || !c.closed {
			panic(waits + "for a value from a channel")
		}
		return v, false
	}
	v = c.queue[c.head]
	if c.head++; c.head == len(c.queue) {
		c.queue, c.head = c.queue[:0], 0
	}
	return v, true
}

// Close closes c.
func Close[T any](c *Channel[T]) {
	switch {
	case c == nil:
		panic("close of nil channel")
	case c.closed:
		panic("close of closed channel")
	case len(c.queue)-c.head > c.size:
		panic("send on closed channel")
	}
	c.closed = true
}

// Buffered returns len(c).
func Buffered[T any](c *Channel[T]) int {
	if c == nil {
		return 0
	}
	return min(len(c.queue)-c.head, c.size)
}

// Room returns cap(c).
func Room[T any](c *Channel[T]) int {
	if c == nil {
		return 0
	}
	return c.size
}

// GroupAdd stands in for sync.WaitGroup.Add.
func GroupAdd(g *sync.WaitGroup, n int) {
	count := own(first[uint64](g))
	if *count = uint64(int32(*count) + int32(n)); int32(*count) < 0 {
		panic("sync: negative WaitGroup counter")
	}
}

// GroupDone stands in for sync.WaitGroup.Done.
func GroupDone(g *sync.WaitGroup) { GroupAdd(g, -1) }

// GroupGo stands in for sync.WaitGroup.Go.
func GroupGo(g *sync.WaitGroup, f func()) {
	GroupAdd(g, 1)
	go runInGroup(g, f)
}

func runInGroup(g *sync.WaitGroup, f func()) {
	f()
	GroupDone(g)
}

// GroupWait stands in for sync.WaitGroup.Wait.
func GroupWait(g *sync.WaitGroup) {
	if *own(first[uint64](g)) != 0 {
		panic(waits + "for a WaitGroup")
	}
}
