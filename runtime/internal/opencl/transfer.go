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

// add adds e, in pieces that fit a lane, and that give several lanes work even if e is only a few times as large.
func (t *transfer) add(e extent) {
	t.bytes += int64(e.Size)
	step := min(max(e.Size/8&^0xFFFF, 512<<10), laneSize)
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
			if sofar >= joinBelow || rest[n].offset > rest[0].offset+sofar+maxGap || segment(rest[:n+1]).size() > laneSize {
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

// Small copies go through a line's own pinned memory, its ring, in order with its kernels and without waiting.
const (
	ringSize      = 256 << 10
	ringAlignment = 64
)

// An arrival is a download that reaches the host at the next sync.
type arrival struct {
	region.Range
	from []byte
}

// fits reports whether that many bytes can go through the ring.
func (l *line) fits(size int) bool { return size <= len(l.memory)-l.ringUsed }

// startSmall enqueues the line's transfer and reports true, if it is small enough for the ring.
func (l *line) startSmall(kind device.EventKind) (bool, error) {
	if !l.fits(l.transfer.pack()) || len(l.transfer.segments) > 32 {
		return false, nil
	}
	defer l.transfer.reset()
	for _, s := range l.transfer.segments {
		stage := l.memory[l.ringUsed:][:s.size()]
		l.ringUsed += (len(stage) + ringAlignment - 1) &^ (ringAlignment - 1)
		e := device.Event{Kind: kind}
		for _, p := range s {
			e.Bytes += int64(p.Size)
		}
		start := l.queue.StartRead
		if kind == device.Uploaded {
			s.gather(stage)
			start = l.queue.StartWrite
		}
		if err := start(s[0].block.Buffer, s[0].offset, stage, l.timedCommand(e)); err != nil {
			return true, err
		}
		l.log.Count(kind, e.Bytes)
		if kind == device.Downloaded {
			for _, p := range s {
				l.arrivals = append(l.arrivals, arrival{p.Range, stage[p.offset-s[0].offset:]})
			}
		}
	}
	return true, nil
}

// copyLarge does the line's transfer on lanes. No command may be using its blocks.
func (l *line) copyLarge(kind device.EventKind, stop <-chan struct{}) error {
	defer l.transfer.reset()
	if l.transfer.pack() == 0 {
		return nil
	}
	e := device.Event{Kind: kind, Device: l.device, Bytes: l.transfer.bytes, Start: l.log.Now()}
	if err := l.device.copySegments(kind, l.transfer.segments, stop); err != nil {
		return err
	}
	l.log.Count(kind, e.Bytes)
	l.log.Ended(e)
	return nil
}

// upload does the line's transfer into blocks that no command has used yet.
func (l *line) upload(stop <-chan struct{}) error {
	if small, err := l.startSmall(device.Uploaded); small {
		return err
	}
	return l.copyLarge(device.Uploaded, stop)
}

// arriving reports whether a download has yet to reach a byte of r.
func (l *line) arriving(r region.Range) bool {
	return slices.ContainsFunc(l.arrivals, func(a arrival) bool { return a.Overlaps(r) })
}

// write uploads an extent whose block no command is using.
func (d *Device) write(e extent) error {
	var t transfer
	t.add(e)
	t.pack()
	return d.copySegments(device.Uploaded, t.segments, nil)
}
