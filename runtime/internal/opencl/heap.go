package opencl

import (
	"cmp"
	"errors"
	"math/bits"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/runtime/internal/device"
)

// A kernel that recurses or allocates gets a buffer with a stack for each thread of a command, and a heap that those
// share. Commands are as small as that takes, and each uses the buffer anew.
//
// Nobody knows how much an item needs, so a launch starts with little. If an item runs out, the launch is undone and
// run again with four times as much for each, and so with fewer at once when the limit is reached. The same goes
// for the launch's results, which follow the heap. They take what the device has, whatever the limit.

const (
	defaultHeap  = 1 << 30
	firstShare   = 512     // bytes of each resource, for a thread
	leastArea    = 1 << 20 // for all threads together
	shareGrowth  = 4
	firstResults = 128 // bytes for each item
)

// A share is bytes for one thread.
type share struct{ stack, heap int64 }

// A heapPlan is how one attempt at a launch uses the buffer.
type heapPlan struct {
	shape
	threads     int64 // in a command, at most
	stack, heap int64 // bytes: for each thread, and for all
	results     int64
}

func (p *heapPlan) start() int64 { return format.HeapHeader + p.threads*p.stack }

func (p *heapPlan) resultsStart() int64 {
	return (p.start() + p.heap + format.HeapUnit - 1) &^ (format.HeapUnit - 1)
}

func (p *heapPlan) size() int64 { return p.resultsStart() + p.results }

// firstResults returns the bytes to try for a launch's results: a little more for each item than the last launch took.
func (s *Stream) firstResults(launch *device.Launch, b *build) int64 {
	if !launch.Kernel.Uses(format.ResultSpace) {
		return 0
	}
	each := max(firstResults, b.results.Load()*5/4)
	return max(leastArea, min(device.Volume(launch.Grid.Size), s.device.Info.Memory/8/each)*each)
}

// heapLimit returns the most bytes for a launch's stacks and heap.
func (s *Stream) heapLimit() int64 {
	info := &s.device.Info
	return min(cmp.Or(s.heapBytes, min(defaultHeap, info.Memory/4)), info.MaxAllocation-format.HeapHeader, format.MaxHeap)
}

// fullThreads returns how many threads keep the device busy for long enough.
func (d *Device) fullThreads() int64 {
	return min(int64(max(d.Info.ComputeUnits, 1))*4096, format.MaxHeapThreads)
}

// planHeap lays out a launch whose threads need that much each.
func (s *Stream) planHeap(launch *device.Launch, b *build, need share) (p heapPlan, err error) {
	d, limit := s.device, s.heapLimit()
	most := max(1, min(limit/max(need.stack+need.heap, 1), d.fullThreads()))
	group := 1 << (bits.Len64(uint64(max(most/int64(max(d.Info.ComputeUnits, 1)), 1))) - 1)
	if d.Kind == device.CPU { // PoCL compiles the kernel for each size
		group = max(min(group/shortRun, 1)*shortRun, 1)
	}
	if p.shape, err = d.shape(launch, s.variant, s.division, min(b.info.MaxGroup, group)); err != nil {
		return p, err
	}
	p.threads, p.fine = device.Volume(p.group), p.group
	for dim := range p.step {
		p.step[dim] = int(max(1, min(int64(p.step[dim]), most/p.threads)))
		p.threads *= int64(p.step[dim])
	}
	least := min(leastArea, limit/8)
	if need.stack > 0 {
		p.stack = max(need.stack, least/p.threads) &^ (format.HeapUnit - 1)
	}
	if need.heap > 0 {
		p.heap = max(0, min(max(need.heap*p.threads, least), limit-p.stack*p.threads))
	}
	return p, nil
}

// runWithHeap runs a launch that is placed and bound, and waits for it.
func (s *Stream) runWithHeap(launch *device.Launch, b *build, y *yield, stop <-chan struct{}) error {
	records := &s.work.records
	undo, err := s.work.saveWritten(&launch.Args, s.regions, s.variant, stop)
	if err != nil {
		return err
	}
	together := int64(1)
	if launch.Kernel.Grouped {
		together = device.Volume(launch.Grid.Group)
	}
	most, need := s.heapLimit()/together, b.firstShare(launch.Kernel)
	if need.stack+need.heap > most {
		need = share{min(need.stack, most/2), min(need.heap, most/2)}
	}
	var buffer *block
	var noRoom error // the last attempt's fault, if its results did not fit
	records.limit = most
	for results := s.firstResults(launch, b); ; {
		p, err := s.planHeap(launch, b, need)
		p.results = max(0, min(results, s.device.Info.MaxAllocation-p.resultsStart(), format.MaxHeap)) &^ (format.HeapUnit - 1)
		if err == nil && (buffer == nil || int64(buffer.size) < p.size()) {
			buffer, err = s.work.placer.temporary(int(p.size()), 0, stop)
		}
		if noRoom != nil && errors.Is(err, device.ErrOutOfMemory) {
			return noRoom
		}
		if err == nil {
			err = s.attempt(launch, b, &p, buffer, stop)
		}
		if _, fault := errors.AsType[*device.Fault](err); !fault || records.exhausted == "" {
			if err == nil && (need.stack+need.heap)*s.device.fullThreads() <= s.heapLimit() {
				b.share.Store(&need)
			}
			if err == nil && p.results > 0 && y != nil {
				y.results, err = s.work.queue.claimedResults(buffer, &p)
				b.results.Store(int64(y.results.size) / device.Volume(launch.Grid.Size))
			}
			return err
		}
		if noRoom = nil; records.exhausted == format.ResultSpace && p.results >= results&^(format.HeapUnit-1) {
			noRoom, results = err, results*shareGrowth
		} else if records.exhausted == format.ResultSpace || !need.grow(records.exhausted, &p, most) {
			return err
		}
		if err := errors.Join(undo(), s.work.queue.handle.Zero(records.faults, 0, 8)); err != nil {
			return err
		}
	}
}

// firstShare returns what the last launch needed, if that left the device full.
func (b *build) firstShare(k *device.Kernel) (need share) {
	if last := b.share.Load(); last != nil {
		return *last
	}
	if k.Uses(format.StackSpace) {
		need.stack = firstShare + format.HeapUnit // stacks that lie a power of two apart would contend for a cache's sets
	}
	if k.Uses(format.HeapSpace) {
		need.heap = firstShare
	}
	return need
}

// grow gives a thread more of what it lacked under p, up to most bytes in all. It reports false if there is no more.
func (need *share) grow(lacked format.Resource, p *heapPlan, most int64) bool {
	mine, other, had := &need.heap, need.stack, p.heap/p.threads
	if lacked == format.StackSpace {
		mine, other, had = &need.stack, need.heap, p.stack
	}
	more := min(shareGrowth*max(had, *mine), most-other)
	grew := more > *mine
	*mine = max(*mine, more)
	return grew
}

// attempt runs the launch once, and returns its fault.
func (s *Stream) attempt(launch *device.Launch, b *build, p *heapPlan, buffer *block, stop <-chan struct{}) error {
	for i, param := range s.variant.Params {
		switch a := &s.arguments[i]; param.Kind {
		case format.Heap:
			*a = bufferArgument(buffer.Buffer)
		case format.StackBytes:
			a.bits = uint64(p.stack)
		case format.HeapStart:
			a.bits = uint64(p.start())
		case format.HeapUnits:
			a.bits = uint64(p.heap / format.HeapUnit)
		case format.ResultsStart:
			a.bits = uint64(p.resultsStart())
		case format.ResultUnits:
			a.bits = uint64(p.results / format.HeapUnit)
		default:
		}
	}
	if launch.Kernel.Uses(format.ResultSpace) {
		if err := s.work.queue.handle.Zero(buffer.Buffer, format.ResultCount, 8); err != nil {
			return err
		}
	}
	records := &s.work.records
	records.results = p.results
	records.mayFault, records.exhausted = true, ""
	d := s.newDispatch(&launch.Args, b, p.shape, stop)
	if p.heap > 0 {
		d.heap = buffer.Buffer
	}
	if err := s.runPasses(launch, &d); err != nil {
		return err
	}
	return records.faultSoFar(stop)
}
