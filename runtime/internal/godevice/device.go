// Package godevice is the Go device: it runs kernels on goroutines, by calling the user's own functions.
//
// It works on the host's memory in place, except that kept memory is a separate copy, as on any device.
package godevice

import (
	"cmp"
	"context"
	"math"
	"reflect"
	"runtime"
	"sync"
	"unsafe"

	"github.com/gokernel/gokernel/internal/item"
	"github.com/gokernel/gokernel/internal/region"
	"github.com/gokernel/gokernel/runtime/internal/args"
	"github.com/gokernel/gokernel/runtime/internal/channel"
	"github.com/gokernel/gokernel/runtime/internal/device"
	"github.com/gokernel/gokernel/runtime/internal/kept"
)

// maxGroup bounds the goroutines of a group with barriers.
const maxGroup = 1024

// A Device is the Go device.
type Device struct{ device.Description }

// New returns the Go device.
func New() *Device {
	memory := hostMemory()
	// A make that the system cannot back ends the process. Where its memory is unknown, stop at more than any has.
	maxAllocation := min(cmp.Or(memory, 1<<40), math.MaxInt-16)
	return &Device{device.Description{
		Name: "Go",
		Kind: device.Go,
		Info: device.Info{
			Vendor: "Go", Driver: runtime.Version(), Version: runtime.GOOS + "/" + runtime.GOARCH,
			ComputeUnits: runtime.GOMAXPROCS(0), Memory: memory, MaxAllocation: maxAllocation, LocalMemory: item.MaxLocal,
			MaxGroup: maxGroup, MaxGroupSize: [3]int{maxGroup, maxGroup, maxGroup},
			SharedMemory: true, Float64: true, Atomics64: true, ExactDivision: true,
		},
		Platform: device.Platform{Name: "Go", Vendor: "Go", Version: runtime.Version()},
	}}
}

// Describe implements [device.Device].
func (d *Device) Describe() *device.Description { return &d.Description }

// Compile implements [device.Device]. Go's compiler has done the work.
func (d *Device) Compile(k *device.Kernel, _ <-chan struct{}) ([]device.KernelInfo, error) {
	return []device.KernelInfo{{Name: k.Name, Variant: variant, MaxGroup: maxGroup, GroupMultiple: 1}}, nil
}

// variant is the name of the only form that a kernel has here.
const variant = "general"

// storage is in words, for their alignment.
type storage struct {
	words []uint64

	mu      sync.Mutex
	maps    []reflect.Value       // those that the words hold
	byTable map[int]reflect.Value // the latest of them for the table at each offset
}

func (*storage) Free() {}

// relink follows an upload. A graph's links must lead to its own copies.
func relink(m *kept.Memory, offset int, size uintptr) {
	if g := args.GraphOf(m); g != nil {
		s, _ := m.Storage.(*storage)
		maps := g.Relink(region.Of(s.words).Bytes(), offset, int(size))
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.byTable == nil {
			s.byTable = map[int]reflect.Value{}
		}
		for table, m := range maps {
			s.maps, s.byTable[table] = append(s.maps, m), m
		}
	}
}

// NewMemory implements [device.Device].
func (d *Device) NewMemory(base, size uintptr) (*kept.Memory, error) {
	if err := d.CheckSize(int64(size)); err != nil {
		return nil, err
	}
	m := kept.New(base, size)
	m.Storage = &storage{words: make([]uint64, (m.Room()+7)/8)}
	return m, nil
}

// copyOf returns the device's copy of a part of m.
func copyOf(m *kept.Memory, r region.Range) region.Range { return view(m, m.Offset(r.Start()), r.Size) }

func view(m *kept.Memory, offset int, size uintptr) region.Range {
	s, _ := m.Storage.(*storage)
	return region.Range{Ptr: unsafe.Add(unsafe.Pointer(&s.words[0]), offset), Size: size}
}

// A stream does each piece of work before it returns.
type stream struct {
	device     *Device
	log        *device.Log
	workers    workerPool
	grace      device.Grace
	relocation relocation
}

// NewStream implements [device.Device].
func (d *Device) NewStream(options device.Options, log *device.Log) (device.Stream, error) {
	return &stream{device: d, log: log, workers: workerPool{serial: options.Serial}}, nil
}

// TryLaunch implements [device.Stream]. Any launch may take long.
func (s *stream) TryLaunch(*device.Launch) (bool, error) { return false, nil }

// Launch implements [device.Stream].
func (s *stream) Launch(l *device.Launch, stop <-chan struct{}) error {
	if err := l.Grid.CheckGroup(&s.device.Description); err != nil {
		return err
	}
	for _, m := range l.Args.Kept {
		if err := m.Await(stop); err != nil {
			return err
		}
	}
	defer s.relocation.undo(&l.Args)
	if err := s.relocation.apply(&l.Args); err != nil {
		return err
	}
	if err := offerToProbe(l); err != nil {
		return err
	}
	s.log.Launches.Add(1)
	defer s.log.Ended(device.Event{Kind: device.Launched, Device: s.device, Kernel: l.Kernel.Name, Variant: variant, Start: s.log.Now()})
	return s.workers.run(l, stop)
}

// Keep implements [device.Stream].
func (s *stream) Keep(m *kept.Memory, host region.Range, stop <-chan struct{}) error {
	if host.Size > 0 && !s.copy(device.Uploaded, view(m, m.Skew(), host.Size), host, stop) {
		return device.DropKeep(m)
	}
	if m.Graph == nil {
		return device.EndKeep(m, nil)
	}
	return endGraph(m, stop)
}

// KeepGraph implements [device.Stream].
func (s *stream) KeepGraph(m *kept.Memory, stop <-chan struct{}) error {
	g := args.GraphOf(m)
	e := device.Event{Kind: device.Uploaded, Device: s.device, Bytes: int64(g.Room()), Start: s.log.Now()}
	storage := view(m, 0, uintptr(g.Room())).Bytes()
	if g.Gather(storage, stop); channel.Closed(stop) {
		if !s.grace.Covers(uintptr(len(storage))) {
			return device.DropKeep(m)
		}
		g.Gather(storage, nil)
	}
	s.log.Count(e.Kind, e.Bytes)
	s.log.Ended(e)
	return endGraph(m, stop)
}

// endGraph completes a Keep. It does not touch the host's memory, so a cancelled Wait can leave it behind.
func endGraph(m *kept.Memory, stop <-chan struct{}) error {
	go func() {
		relink(m, 0, uintptr(m.Graph.Room()))
		m.Ready(nil)
	}()
	return m.Await(stop)
}

// Prompt implements [device.Stream].
func (s *stream) Prompt(c device.Copy) bool { return c.Host.Size <= 64<<10 && c.Memory.Idle() }

// Put implements [device.Stream].
func (s *stream) Put(c device.Copy, stop <-chan struct{}) error {
	if err := c.Memory.Err(); err != nil {
		return err
	}
	if !s.copy(device.Uploaded, view(c.Memory, c.Offset, c.Host.Size), c.Host, stop) {
		c.Memory.Tear(c.Offset, c.Host.Size)
		return context.Canceled
	}
	relink(c.Memory, c.Offset, c.Host.Size)
	return nil
}

// Get implements [device.Stream].
func (s *stream) Get(c device.Copy, stop <-chan struct{}) error {
	if err := c.Memory.Await(stop); err != nil {
		return err
	}
	if !s.copy(device.Downloaded, c.Host, view(c.Memory, c.Offset, c.Host.Size), stop) {
		return context.Canceled
	}
	return nil
}

// copyStep is how much is copied between two looks at the stop channel.
const copyStep = 8 << 20

// copy reports whether it got to the end.
func (s *stream) copy(kind device.EventKind, dst, src region.Range, stop <-chan struct{}) bool {
	e := device.Event{Kind: kind, Device: s.device, Bytes: int64(src.Size), Start: s.log.Now()}
	for to, from := dst.Bytes(), src.Bytes(); len(from) > 0; {
		if channel.Closed(stop) {
			if kind != device.Uploaded || !s.grace.Covers(uintptr(len(from))) {
				return false
			}
			stop = nil
		}
		n := copy(to, from[:min(len(from), copyStep)])
		to, from = to[n:], from[n:]
	}
	s.log.Count(kind, e.Bytes)
	s.log.Ended(e)
	return true
}

// Finish implements [device.Stream].
func (s *stream) Finish(stop <-chan struct{}) error {
	if channel.Closed(stop) {
		return context.Canceled
	}
	return nil
}

// Abandon implements [device.Stream]. Nothing runs between calls.
func (s *stream) Abandon() { s.grace.Reset() }

// Close implements [device.Stream].
func (s *stream) Close() error { return nil }
