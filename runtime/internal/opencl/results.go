package opencl

import (
	"encoding/binary"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/internal/region"
	"github.com/gokernel/gokernel/runtime/internal/args"
	"github.com/gokernel/gokernel/runtime/internal/device"
)

// Most launches leave what they write on the device until Finish. One that stores links, or may append in place, is
// completed at once: the host must find what has changed, and the launches after it must find that on the host.

// awaited reports whether a launch is one of those.
func awaited(set *args.Set) bool { return set.Layout.Stores || set.Appends() }

// A yield is what the host needs of such a launch.
type yield struct {
	spare         []region.Range // the memory in which it may append
	before, after []byte         // that, end to end, as the device has had it

	results stretch // what it has claimed of them
	outcome *args.Outcome
}

// read downloads the transfer, behind the commands so far.
func (p *placer) read(stop <-chan struct{}) error {
	if err := p.queue.sync(stop); err != nil {
		p.copier.transfer.reset()
		return err
	}
	return p.copier.copyLarge(device.Downloaded, stop)
}

// addSpare adds the spare memory to the transfer, and returns where it goes.
func (p *placer) addSpare(y *yield) []byte {
	var size uintptr
	for _, r := range y.spare {
		size += r.Size
	}
	all := make([]byte, size)
	rest := all
	for _, r := range y.spare {
		e := p.locate(r)
		e.Range, rest = region.Of(rest[:r.Size]), rest[r.Size:]
		p.copier.transfer.add(e)
	}
	return all
}

// watch comes before a launch that is placed. The host's own bytes would not do to compare with, since they may change.
func (p *placer) watch(set *args.Set, y *yield, stop <-chan struct{}) error {
	if y.spare = set.SpareRanges(); y.spare == nil {
		return nil
	}
	y.before = p.addSpare(y)
	return p.read(stop)
}

// harvest follows the launch, and downloads what it may have changed.
func (p *placer) harvest(set *args.Set, regions []args.Region, y *yield, stop <-chan struct{}) error {
	y.after = p.addSpare(y)
	if !set.Layout.Stores || p.mirrors == nil {
		return p.read(stop)
	}
	places, before, after := append([]place(nil), p.places...), p.image, region.Of(make([]uint64, (len(p.image)+7)/8)).Bytes()
	y.outcome = &args.Outcome{
		Mirror: func(span *args.Span) (_, _ []byte) {
			place := &places[region.Search(places, span.Start())]
			at := place.mirror + int(span.Start()-place.Start())
			return before[at:], after[at:]
		},
		Results: make([]uint64, y.results.size/8), ResultsStart: y.results.offset,
	}
	for i, r := range regions {
		if r.Arena {
			y.outcome.Arena = append(y.outcome.Arena, args.Placed{Range: r.Range, Offset: places[i].offset})
		}
	}
	for _, m := range p.pieces {
		p.copier.transfer.add(extent{region.Of(after[m.start:][:m.size]), p.mirrors, m.offset})
	}
	p.copier.transfer.add(extent{region.Of(y.outcome.Results), y.results.block, y.results.offset})
	return p.read(stop)
}

// claimedResults returns the part of a heap buffer that the results of a launch take. The queue is idle.
func (q *commandQueue) claimedResults(buffer *block, p *heapPlan) (stretch, error) {
	var count [4]byte
	err := q.handle.Read(buffer.Buffer, format.ResultCount, count[:])
	return stretch{buffer, int(p.resultsStart()), int(min(p.results, int64(binary.LittleEndian.Uint32(count[:]))*format.HeapUnit))}, err
}

// deliver changes the host's memory, once the launch's other writes are there.
func (y *yield) deliver(set *args.Set) error {
	before, after := y.before, y.after
	for _, r := range y.spare {
		host := r.Bytes()
		for i, b := range after[:len(host)] {
			if b != before[i] {
				host[i] = b
			}
		}
		before, after = before[len(host):], after[len(host):]
	}
	if y.outcome == nil {
		return nil
	}
	return set.Relink(y.outcome)
}

// markStores gives the links that a launch may store a value that no store gives them.
func markStores(span *args.Span, image []byte) {
	for j := range span.Stores {
		for i := range uintptr(span.Len) {
			binary.LittleEndian.PutUint64(image[i*span.Stride+span.Stores[j].Offset:], args.Unmirrored)
		}
	}
}
