package opencl

import (
	"context"
	"errors"
	"fmt"
	"math/bits"
	"runtime"
	"sync"
	"time"

	"github.com/gokernel/gokernel/internal/cl"
	"github.com/gokernel/gokernel/runtime/internal/channel"
	"github.com/gokernel/gokernel/runtime/internal/device"
)

// A block is a buffer from the pool, or one that wraps host memory.
type block struct {
	cl.Buffer
	device *Device
	size   int
	users  int  // a placer's extents and temporaries in it
	used   int  // bytes from its start that a placer has given out
	stale  bool // idle since before the last sweep

	wrapped bool
	host    uintptr // the start of what it wraps
	pinner  runtime.Pinner
}

// Free implements [kept.Storage]. No command may still use the block.
func (b *block) Free() { b.device.pool.put(b) }

// sweepPeriod is how long a buffer stays in the pool unused, at least; it goes within twice that.
const sweepPeriod = 5 * time.Second

// A pool holds idle buffers, since allocating one costs far more than a launch.
type pool struct {
	mu          sync.Mutex
	idle        map[int][]*block // by size
	used, spare int64            // bytes in use, and idle
	sweeping    bool
}

// sizeClass rounds a size up by at most an eighth, so that similar requests share buffers.
func (d *Device) sizeClass(size int) int {
	if d.exact {
		return max(size, 1)
	}
	size = max(size, 256)
	step := 1 << (bits.Len(uint(size-1)) - 4)
	return int(min(int64((size+step-1)&-step), d.Info.MaxAllocation))
}

// allocate returns a block of at least that size, which no command uses. If memory is short, it calls relieve,
// frees what the device holds for no good reason, and tries once more.
func (d *Device) allocate(size int, relieve func() error, stop <-chan struct{}) (*block, error) {
	if err := d.CheckSize(int64(size)); err != nil {
		return nil, err
	}
	size = d.sizeClass(size)
	if b := d.pool.take(size); b != nil {
		return b, nil
	}
	b, err := d.create(size, stop)
	if !exhausted(err) {
		return b, err
	}
	if err := relieve(); err != nil {
		return nil, err
	}
	d.Kept.Collect()
	if err := d.pool.trim(); err != nil {
		return nil, err
	}
	if b, err = d.create(size, stop); exhausted(err) {
		used, _ := d.pool.reserve(0)
		return nil, device.Unfitf("%w: %d bytes are wanted on %s, where %d of %d are in use: %w",
			device.ErrOutOfMemory, size, d.Name, used, d.Info.Memory, err)
	}
	return b, err
}

var errFull = errors.New("they do not fit")

func exhausted(err error) bool {
	return errors.Is(err, errFull) || errors.Is(err, cl.AllocationFailure) ||
		errors.Is(err, cl.OutOfResources) || errors.Is(err, cl.OutOfHostMemory)
}

func (d *Device) create(size int, stop <-chan struct{}) (*block, error) {
	switch {
	case d.Kind == device.CPU && d.Info.SharedMemory: // it takes no command
		return d.newBlock(size)
	case channel.Closed(stop):
		return nil, context.Canceled
	}
	return obtain(stop, func() (*block, error) { return d.newBlock(size) }, (*block).Free)
}

func (d *Device) newBlock(size int) (_ *block, err error) {
	// Some drivers promise more than they have, and fail much later or get the process killed.
	used, spare := d.pool.reserve(int64(size))
	defer func() {
		if err != nil {
			d.pool.reserve(-int64(size))
		}
	}()
	if used+spare > d.Info.Memory {
		return nil, errFull
	}
	buffer, err := d.context.NewBuffer(size)
	if err != nil {
		return nil, err
	}
	if !d.Info.SharedMemory {
		// A driver allocates at the first use. Make that now, when a failure can still be mended.
		if err := d.zero(buffer, 0, 1); err != nil {
			return nil, errors.Join(fmt.Errorf("allocating: %w", err), buffer.Release())
		}
	}
	return &block{Buffer: buffer, device: d, size: size}, nil
}

func (p *pool) reserve(bytes int64) (used, spare int64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.used += bytes
	return p.used, p.spare
}

func (p *pool) take(size int) *block {
	p.mu.Lock()
	defer p.mu.Unlock()
	list := p.idle[size]
	if len(list) == 0 {
		return nil
	}
	b := list[len(list)-1]
	p.idle[size] = list[:len(list)-1]
	p.used += int64(size)
	p.spare -= int64(size)
	return b
}

func (p *pool) put(b *block) {
	p.mu.Lock()
	p.used -= int64(b.size)
	room := p.spare+int64(b.size) <= b.device.Info.Memory/4
	if room {
		if p.idle == nil {
			p.idle = map[int][]*block{}
		}
		b.stale = false
		p.idle[b.size] = append(p.idle[b.size], b)
		p.spare += int64(b.size)
		p.sweepLater()
	}
	p.mu.Unlock()
	if !room {
		_ = b.Release() // this may be a cleanup, with nobody to tell; a sick driver shows in the next call
	}
}

func (p *pool) sweepLater() {
	if !p.sweeping {
		p.sweeping = true
		time.AfterFunc(sweepPeriod, p.sweep)
	}
}

func (p *pool) sweep() {
	_ = p.release(false) // as in put
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.sweeping = false; p.spare > 0 {
		p.sweepLater()
	}
}

func (p *pool) trim() error { return p.release(true) }

// release frees all idle blocks, or the stale ones; the rest become stale.
func (p *pool) release(all bool) (err error) {
	var doomed []*block
	p.mu.Lock()
	old := p.idle
	p.idle = map[int][]*block{}
	for size, list := range old {
		for _, b := range list {
			if all || b.stale {
				doomed = append(doomed, b)
				p.spare -= int64(size)
			} else {
				b.stale = true
				p.idle[size] = append(p.idle[size], b)
			}
		}
	}
	p.mu.Unlock()
	for _, b := range doomed {
		err = errors.Join(err, b.Release())
	}
	return err
}
