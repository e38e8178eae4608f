package runtime

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"
	"unsafe"

	"github.com/gokernel/gokernel/internal/region"
)

// A Batch says how a [Pool] works through data in chunks. Its zero value is ready.
type Batch struct {
	// Memory is the most that the chunks in flight take on one device, in bytes.
	// Zero means 1 GiB, or a quarter of the device's memory if that is less.
	// Map and Reduce count the elements alone, and not what those point to.
	Memory int64

	// Progress, if set, is called after each chunk with a count of elements, by one goroutine at a time.
	Progress func(done, total int)
}

// overlap is how many chunks a device with memory of its own has in flight: one going up, one running, one coming down.
const overlap = 3

// Chunks calls task for ranges that together are the elements from 0 to n, each of which takes elementSize bytes on
// a device, and waits for what it enqueues. Calls run concurrently, so that copies overlap kernels and every free
// device has work; a faster device gets more. The first error cancels the rest.
func (p *Pool) Chunks(ctx context.Context, b Batch, n, elementSize int, task func(q *Queue, start, end int) error) error {
	if n < 0 || elementSize < 0 || b.Memory < 0 {
		return fmt.Errorf("a batch of %d elements of %d bytes, in %d bytes of memory, has a negative size", n, elementSize, b.Memory)
	}
	if n == 0 {
		return ctx.Err()
	}
	c := &chunker{Batch: b, pool: p, n: n, elementSize: int64(max(elementSize, 1)), task: task}
	ctx, c.fail = context.WithCancelCause(ctx)
	defer c.fail(nil)
	// Once the last chunk is handed out, a device that is busy with other tasks is not waited for.
	hiring, enough := context.WithCancel(ctx)
	defer enough()
	c.handedOut = enough
	var devices sync.WaitGroup
	for range p.devices {
		devices.Go(func() {
			q, err := p.take(hiring)
			if err == nil {
				defer func() { p.free <- q }()
				c.runDevice(ctx, q)
			}
		})
	}
	devices.Wait()
	if c.done == n {
		return nil
	}
	return cmp.Or(context.Cause(ctx), errPoolClosed)
}

// A chunker is one call of Chunks.
type chunker struct {
	Batch
	pool        *Pool
	n           int
	elementSize int64
	task        func(q *Queue, start, end int) error
	fail        context.CancelCauseFunc
	handedOut   func()

	mu         sync.Mutex
	next, done int
}

func (c *chunker) runDevice(ctx context.Context, q *Queue) {
	info, depth := q.Device().Info(), overlap
	if info.SharedMemory {
		depth = 1
	}
	memory := cmp.Or(c.Memory, min(1<<30, cmp.Or(info.Memory/4, 1<<30)))
	// The seventh that is left over is for the rounding of buffers, and for a reduction's scratch memory.
	most := int(min(min(memory/int64(depth)/7*6, info.MaxAllocation-8)/c.elementSize, int64(c.n)))
	if most == 0 {
		if most, depth = 1, 1; c.elementSize > memory {
			c.fail(fmt.Errorf("%w: one element of %d bytes is more than the batch's %d", ErrOutOfMemory, c.elementSize, memory))
			return
		}
	}
	var helpers sync.WaitGroup
	for range min(depth, (c.n-1)/most+1) - 1 {
		helpers.Go(func() {
			helper, err := c.pool.open(q.Device())
			if err != nil {
				c.fail(err)
				return
			}
			c.runQueue(ctx, helper, most)
			if err := helper.Close(); err != nil {
				c.fail(err)
			}
		})
	}
	c.runQueue(ctx, q, most)
	helpers.Wait()
}

// runQueue takes chunks until there are none. On one device they are always the same, and so are the bits of a
// reduction. Among several, they start small and grow while they are quick, so that the others never wait long for
// a slow device.
func (c *chunker) runQueue(ctx context.Context, q *Queue, most int) {
	const quick = 50 * time.Millisecond
	size, devices := most, len(c.pool.devices)
	if devices > 1 {
		size = max(1, min(most, c.n/(256*devices)))
	}
	for ctx.Err() == nil {
		start, end := c.take(size)
		if start == end {
			return
		}
		began := time.Now()
		if err := q.do(ctx, func(q *Queue) error { return c.task(q, start, end) }); err != nil {
			c.fail(fmt.Errorf("elements %d to %d, on %v: %w", start, end, q.Device(), err))
			return
		}
		if devices > 1 && time.Since(began) < quick && size <= min(most, c.n/(4*devices))/2 {
			size *= 2
		}
		c.finish(end - start)
	}
}

func (c *chunker) take(size int) (start, end int) {
	if size >= 1<<14 && size < c.n {
		size &^= 1<<10 - 1 // so that each chunk is as well aligned as the first
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	start = c.next
	if c.next += min(size, c.n-start); c.next == c.n {
		c.handedOut()
	}
	return start, c.next
}

func (c *chunker) finish(elements int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.done += elements; c.Progress != nil {
		c.Progress(c.done, c.n)
	}
}

// Map runs launch, such as the launcher of a //gokernel:foreach function, over matching chunks of dst and src.
// The two may be the same slice, and must not otherwise overlap. Neither may be kept.
func Map[T, U any](ctx context.Context, p *Pool, b Batch, dst []U, src []T, launch func(q *Queue, dst []U, src []T)) error {
	if len(dst) != len(src) {
		return fmt.Errorf("dst has %d elements and src has %d", len(dst), len(src))
	}
	to, from := region.Of(dst), region.Of(src)
	if to != from && to.Overlaps(from) {
		return errors.New("dst and src overlap without being the same slice")
	}
	if err := p.checkUnkept(to, from); err != nil {
		return err
	}
	size := unsafe.Sizeof(dst[0])
	if to != from {
		size += unsafe.Sizeof(src[0])
	}
	return p.Chunks(ctx, b, len(src), int(size), func(q *Queue, start, end int) error {
		launch(q, dst[start:end], src[start:end])
		return nil
	})
}

// Reduce runs launch, such as parallel.Sum, over chunks of src, and then over their results in order.
// Src may not be kept.
func Reduce[T any](ctx context.Context, p *Pool, b Batch, src []T, launch func(q *Queue, out *T, src []T)) (result T, err error) {
	if err := p.checkUnkept(region.Of(src)); err != nil {
		return result, err
	}
	var mu sync.Mutex
	byStart := map[int]*T{}
	err = p.Chunks(ctx, b, len(src), int(unsafe.Sizeof(result)), func(q *Queue, start, end int) error {
		out := new(T)
		launch(q, out, src[start:end])
		mu.Lock()
		defer mu.Unlock()
		byStart[start] = out
		return nil
	})
	if err != nil {
		return result, err
	}
	var parts []T
	for _, start := range slices.Sorted(maps.Keys(byStart)) {
		parts = append(parts, *byStart[start])
	}
	out := new(T)
	if err := p.Do(ctx, func(q *Queue) error { launch(q, out, parts); return nil }); err != nil {
		return result, err
	}
	return *out, nil
}

// checkUnkept refuses kept memory, whose chunks would mean different data on different devices.
func (p *Pool) checkUnkept(ranges ...region.Range) error {
	for _, d := range p.devices {
		for _, r := range ranges {
			if r.Size > 0 && d.core().Describe().Kept.Overlaps(r) {
				return fmt.Errorf("a slice is kept on %v; launch on it directly, or close its buffer first", d)
			}
		}
	}
	return nil
}
