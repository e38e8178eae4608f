package godevice

import (
	"context"
	"iter"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gokernel/gokernel/internal/item"
	"github.com/gokernel/gokernel/runtime/internal/channel"
	"github.com/gokernel/gokernel/runtime/internal/device"
)

// A workerPool shares out a launch's units, which are items or groups, a chunk at a time.
type workerPool struct {
	serial  bool
	workers []*worker

	launch       *device.Launch
	stop         <-chan struct{}
	units, chunk int64
	next         atomic.Int64
	err          atomic.Pointer[error] // the first
	done         sync.WaitGroup
}

// A worker is one goroutine of a pool.
type worker struct {
	*workerPool
	start func() // made once, since a go statement with arguments allocates
	span  item.Span
	group item.Group
	step  int64         // items
	since time.Duration // from the epoch to the end of its last step, or 0
	_     [128]byte     // span is written for each item, so it must not share a cache line with another worker's
}

func (p *workerPool) run(l *device.Launch, stop <-chan struct{}) error {
	p.launch, p.stop = l, stop
	p.next.Store(0)
	p.err.Store(nil)
	defer func() { p.launch = nil }()

	cores := runtime.GOMAXPROCS(0)
	if p.serial {
		cores = 1
	}
	p.divide(cores)
	n := int(min(int64(cores), p.units))
	for len(p.workers) < n {
		w := &worker{workerPool: p}
		w.start = func() {
			defer p.done.Done()
			w.work()
		}
		p.workers = append(p.workers, w)
	}
	for i := 1; i < n; i++ {
		p.done.Add(1)
		go p.workers[i].start()
	}
	p.workers[0].work()
	p.done.Wait()
	if err := p.err.Load(); err != nil {
		return *err
	}
	return nil
}

// divide makes chunks small enough to even out uneven items, and large enough to cost nothing.
func (p *workerPool) divide(cores int) {
	items := int64(1)
	if p.launch.Kernel.Grouped {
		items = device.Volume(p.launch.Grid.Group)
	}
	p.units = device.Volume(p.launch.Grid.Size) / items
	p.chunk = max(1, min(p.units/int64(64*cores), 1<<16/items))
}

func (p *workerPool) fail(err error) { p.err.CompareAndSwap(nil, &err) }

func (w *worker) work() {
	defer w.catch(&w.span)
	w.shape(&w.launch.Grid)
	w.step, w.since = 1, 0
	for w.err.Load() == nil {
		first := w.next.Add(w.chunk) - w.chunk
		if first >= w.units || first < 0 {
			return
		}
		for end := first + min(w.chunk, w.units-first); first < end && w.err.Load() == nil; {
			switch {
			case channel.Closed(w.stop):
				w.fail(context.Canceled)
			case w.launch.Kernel.Grouped:
				w.runGroup(place(first, w.group.Count))
				first++
			default:
				first = w.runStep(first, end)
			}
		}
	}
}

// A worker looks for a cancellation or a fault after each step. Steps grow while they are quick, but only so far,
// since later items may be much slower.
const (
	stepTime = 4 * time.Millisecond
	maxStep  = 8192

	untimedChunk = 256 // reading the clock would cost more than so few quick items
)

var epoch = time.Now()

// runStep runs some items from first, and returns the next.
func (w *worker) runStep(first, end int64) int64 {
	n := min(w.step, end-first)
	if w.runItems(first, first+n); w.chunk <= min(w.step, untimedChunk) {
		return first + n
	}
	now := time.Since(epoch)
	if took := now - w.since; w.since != 0 && took > stepTime {
		w.step = max(1, n*int64(stepTime)/int64(took))
	} else if w.since != 0 && took < stepTime/8 {
		w.step = min(max(w.step, 8*n), maxStep)
	}
	w.since = now
	return first + n
}

func (w *worker) shape(grid *device.Box) {
	g := &w.group
	g.Barriers, g.Sites = w.launch.Kernel.Barriers, &w.launch.Kernel.Calls
	g.Grid = item.Dim{X: grid.Size[0], Y: grid.Size[1], Z: grid.Size[2]}
	g.Size = item.Dim{X: max(grid.Group[0], 1), Y: max(grid.Group[1], 1), Z: max(grid.Group[2], 1)}
	g.Count = item.Dim{X: g.Grid.X / g.Size.X, Y: g.Grid.Y / g.Size.Y, Z: g.Grid.Z / g.Size.Z}
}

// place returns where the unit of that number lies in a box.
func place(n int64, box item.Dim) item.Dim {
	row := n / int64(box.X)
	return item.Dim{X: int(n % int64(box.X)), Y: int(row % int64(box.Y)), Z: int(row / int64(box.Y))}
}

// runRow runs n items from at.
func (w *worker) runRow(s *item.Span, at item.Dim, n int) {
	*s = item.Span{X: at.X, Y: at.Y, Z: at.Z, End: at.X + n, Group: &w.group}
	w.launch.Kernel.Run(w.launch.Args.Spans[0].Ptr, s)
}

func (w *worker) runItems(first, end int64) {
	grid := w.group.Grid
	for at := place(first, grid); first < end; {
		n := min(int64(grid.X-at.X), end-first)
		w.runRow(&w.span, at, int(n))
		first += n
		if at.X, at.Y = 0, at.Y+1; at.Y == grid.Y {
			at.Y, at.Z = 0, at.Z+1
		}
	}
}

func (w *worker) runGroup(at item.Dim) {
	g := &w.group
	g.Start(at)
	switch {
	case !w.launch.Kernel.Barriers || g.Alone():
		for z := range g.Size.Z {
			for y := range g.Size.Y {
				w.runRow(&w.span, item.Dim{X: g.First.X, Y: g.First.Y + y, Z: g.First.Z + z}, g.Size.X)
			}
		}
	case w.serial:
		w.runInOrder()
	default:
		// Coroutines would be cheaper, but would order the items, and so hide a missing barrier from -race.
		var items sync.WaitGroup
		for i := range device.Volume(w.launch.Grid.Group) {
			items.Go(func() { w.runMember(i) })
		}
		items.Wait()
	}
}

// runMember runs the item of that number in a group with barriers.
func (w *worker) runMember(i int64) {
	g, faulted := &w.group, true
	defer func() { g.Leave(faulted) }()
	span := new(item.Span)
	defer w.catch(span)
	at := place(i, g.Size)
	w.runRow(span, item.Dim{X: g.First.X + at.X, Y: g.First.Y + at.Y, Z: g.First.Z + at.Z}, 1)
	faulted = false
}

// runInOrder runs a group's items in order, each as far as its next barrier.
func (w *worker) runInOrder() {
	type member struct {
		resume func() (struct{}, bool)
		yield  func(struct{}) bool
	}
	members := make([]member, device.Volume(w.launch.Grid.Group))
	for i := range members {
		// Each runs to its end below, so there is nothing to stop.
		members[i].resume, _ = iter.Pull(func(yield func(struct{}) bool) {
			members[i].yield = yield
			w.runMember(int64(i))
		})
	}
	current := 0
	w.group.Yield = func() { members[current].yield(struct{}{}) }
	for waiting := true; waiting; {
		waiting = false
		for current = range members {
			_, more := members[current].resume()
			waiting = waiting || more
		}
	}
}
