package opencl

import (
	"errors"

	"github.com/gokernel/gokernel/runtime/internal/device"
)

// Small pieces share a slab. A buffer for each would cost the driver far more than the piece, and a command to fetch.
const (
	slabSize  = 128 << 10
	maxShared = slabSize / 8
)

// room returns where size more bytes would go in b, aligned for wide accesses, and whether they fit.
func (b *block) room(size int) (offset int, ok bool) {
	alignment := 128
	if size < alignment {
		alignment = 32
	}
	offset = (b.used + alignment - 1) &^ (alignment - 1)
	return offset, offset+size <= b.size
}

// reserve returns a block, and where in its free end there is room for size bytes. It is the caller who marks them
// used. A new block for a large piece gets up to spare bytes more, and is then the open one.
func (p *placer) reserve(size, spare int, stop <-chan struct{}) (b *block, offset int, err error) {
	small := size <= maxShared
	if p.raw || p.queue.device.exact || !small && spare == 0 {
		b, err = p.temporary(size, 0, stop)
		return b, 0, err
	}
	if p.open != nil {
		if offset, ok := p.open.room(size); ok {
			return p.open, offset, nil
		}
	}
	if small {
		spare = slabSize - size
	}
	if b, err = p.temporary(size, spare, stop); err == nil {
		p.replace(&p.open, b)
	}
	return b, 0, err
}

// temporary returns a block that lasts for this launch, and longer if it gains other users. It has size bytes, and up
// to spare more if the device can afford them.
func (p *placer) temporary(size, spare int, stop <-chan struct{}) (*block, error) {
	d, relieve := p.queue.device, func() error { return p.queue.sync(stop) }
	spare = int(max(0, min(int64(spare), d.Info.MaxAllocation-int64(size), d.Info.Memory/16)))
	b, err := d.allocate(size+spare, relieve, stop)
	if spare > 0 && errors.Is(err, device.ErrOutOfMemory) {
		b, err = d.allocate(size, relieve, stop)
	}
	if err == nil {
		b.users, b.used = 1, 0
		p.queue.log.BytesTaken.Add(int64(b.size))
		p.temps = append(p.temps, b)
	}
	return b, err
}

// replace makes b, which may be nil, the block that the placer holds in one of its fields.
func (p *placer) replace(field **block, b *block) {
	if b != nil {
		b.users++
	}
	if *field != nil {
		p.queue.inUse.drop(*field)
	}
	*field = b
}
