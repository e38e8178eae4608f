package opencl

import (
	"cmp"
	"slices"

	"github.com/gokernel/gokernel/internal/region"
	"github.com/gokernel/gokernel/runtime/internal/device"
)

// An extent is host memory and its place on the device.
type extent struct {
	region.Range
	block  *block
	offset int
}

// at returns the offset in the block of a host address.
func (e extent) at(address uintptr) int { return e.offset + int(address-e.Start()) }

// part returns the part of e between two host addresses.
func (e extent) part(start, end uintptr) extent {
	r := e.Clip(start, end)
	return extent{r, e.block, e.at(r.Start())}
}

// A segment is extents that lie close together in one block, in order, and so travel in one command.
type segment []extent

func (s segment) size() int {
	last := s[len(s)-1]
	return last.offset + int(last.Size) - s[0].offset
}

func (s segment) gather(stage []byte) {
	for _, e := range s {
		copy(stage[e.offset-s[0].offset:], e.Bytes())
	}
}

// A transfer is a list of extents to copy one way. An upload also overwrites the small gaps between them.
type transfer struct {
	pieces   []extent
	segments []segment
	bytes    int64
}

// add adds e, in pieces that fit a copy queue, and that give several of those work even if e is only a few times as large.
func (t *transfer) add(e extent) {
	t.bytes += int64(e.Size)
	step := min(max(e.Size/8&^0xFFFF, 512<<10), segmentSize)
	for done := uintptr(0); done < e.Size; done += step {
		t.pieces = append(t.pieces, e.part(e.Start()+done, e.Start()+done+step))
	}
}

// pack fills in the segments, and returns their total size.
func (t *transfer) pack() (size int) {
	const maxGap, joinBelow = 4 << 10, 512 << 10
	slices.SortFunc(t.pieces, func(a, b extent) int {
		return cmp.Or(cmp.Compare(a.block.Buffer, b.block.Buffer), cmp.Compare(a.offset, b.offset))
	})
	t.segments = region.Empty(t.segments)
	for rest := t.pieces; len(rest) > 0; {
		n := 1
		for ; n < len(rest) && rest[n].block == rest[0].block; n++ {
			sofar := segment(rest[:n]).size()
			if sofar >= joinBelow || rest[n].offset > rest[0].offset+sofar+maxGap || segment(rest[:n+1]).size() > segmentSize {
				break
			}
		}
		t.segments, rest = append(t.segments, rest[:n]), rest[n:]
		size += t.segments[len(t.segments)-1].size() + ringAlignment
	}
	return size
}

func (t *transfer) reset() {
	t.pieces, t.segments, t.bytes = region.Empty(t.pieces), region.Empty(t.segments), 0
}

// A copier moves memory for a command queue: small transfers through its ring, and large ones on copy queues.
type copier struct {
	queue    *commandQueue
	transfer transfer // the next
}

// maxSmallSegments bounds the commands of a transfer through the ring.
const maxSmallSegments = 32

// startSmall enqueues the transfer and reports true, if it is small enough for the ring.
func (c *copier) startSmall(kind device.EventKind) (bool, error) {
	if !c.queue.ring.fits(c.transfer.pack()) || len(c.transfer.segments) > maxSmallSegments {
		return false, nil
	}
	defer c.transfer.reset()
	for _, s := range c.transfer.segments {
		stage := c.queue.ring.take(s.size())
		e := device.Event{Kind: kind}
		for _, p := range s {
			e.Bytes += int64(p.Size)
		}
		start := c.queue.handle.StartRead
		if kind == device.Uploaded {
			s.gather(stage)
			start = c.queue.handle.StartWrite
		}
		if err := start(s[0].block.Buffer, s[0].offset, stage, c.queue.timedCommand(e)); err != nil {
			return true, err
		}
		c.queue.log.Count(kind, e.Bytes)
		if kind == device.Downloaded {
			for _, p := range s {
				c.queue.ring.arrivals = append(c.queue.ring.arrivals, arrival{p.Range, stage[p.offset-s[0].offset:]})
			}
		}
	}
	return true, nil
}

// copyLarge does the transfer on copy queues. No command may be using its blocks.
func (c *copier) copyLarge(kind device.EventKind, stop <-chan struct{}) error {
	defer c.transfer.reset()
	if c.transfer.pack() == 0 {
		return nil
	}
	e := device.Event{Kind: kind, Device: c.queue.device, Bytes: c.transfer.bytes, Start: c.queue.log.Now()}
	if err := c.queue.device.copySegments(kind, c.transfer.segments, stop); err != nil {
		return err
	}
	c.queue.log.Count(kind, e.Bytes)
	c.queue.log.Ended(e)
	return nil
}

// upload does the transfer into blocks that no command has used yet.
func (c *copier) upload(stop <-chan struct{}) error {
	if small, err := c.startSmall(device.Uploaded); small {
		return err
	}
	return c.copyLarge(device.Uploaded, stop)
}

// uploadInOrder does the transfer after the commands so far, which may use its blocks.
func (c *copier) uploadInOrder(stop <-chan struct{}) error {
	if small, err := c.startSmall(device.Uploaded); small {
		return err
	}
	if err := c.queue.sync(stop); err != nil {
		return err
	}
	return c.upload(stop)
}

func (c *copier) copyWithin(dst, src extent) error {
	if src.Size == 0 {
		return nil
	}
	c.queue.log.BytesWithin.Add(int64(src.Size))
	return c.queue.handle.Copy(dst.block.Buffer, dst.offset, src.block.Buffer, src.offset, int(src.Size), c.queue.command())
}

// write uploads an extent that no command is using.
func (d *Device) write(e extent, stop <-chan struct{}) error {
	var t transfer
	t.add(e)
	t.pack()
	return d.copySegments(device.Uploaded, t.segments, stop)
}
