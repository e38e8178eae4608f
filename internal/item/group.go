package item

import (
	"errors"
	"sync"
	"sync/atomic"
)

// ErrDiverged is what an item panics with when others of its group wait at another barrier.
var ErrDiverged = errors.New("items of a group wait at different barriers")

// ErrAbandoned is what an item panics with at a barrier, once another item of its group has faulted.
var ErrAbandoned = errors.New("another item of the group has faulted")

// A Group is what items share. A kernel that never looks at its group needs only Grid.
type Group struct {
	Grid, Size, Count Dim
	Place, First      Dim
	Barriers          bool // the items run side by side, so that they can wait for each other
	Sites             *Sites

	// Yield, if set, suspends the running item at a barrier, for a scheduler that runs items one at a time.
	Yield func()

	// Sharing one lock with the barrier would order items that the kernel does not, and hide their races.
	localMu    sync.Mutex
	locals     atomic.Pointer[local]
	localBytes uint64

	mu               sync.Mutex
	running, waiting int
	site             site
	open             chan struct{} // closed when the waiting items may go on
	failed           atomic.Bool
}

// Start makes g the group at place, with fresh local memory.
func (g *Group) Start(place Dim) {
	g.Place, g.First = place, Dim{place.X * g.Size.X, place.Y * g.Size.Y, place.Z * g.Size.Z}
	g.running, g.waiting, g.localBytes = g.Size.X*g.Size.Y*g.Size.Z, 0, 0
	g.locals.Store(nil)
	g.failed.Store(false)
}

// Alone reports whether the group is one item.
func (g *Group) Alone() bool { return g.Size == Dim{1, 1, 1} }

// Barrier waits for the items that have not left.
func (g *Group) Barrier() {
	if !g.Barriers {
		panic("the kernel had no barrier when it was generated; run go generate")
	}
	if g.Alone() {
		return
	}
	at := g.Sites.here()
	if at == unwinding {
		return // the item has faulted, and a device would not run its deferred calls
	}
	open := g.arrive(at)
	if g.Yield != nil {
		g.Yield()
	} else {
		<-open
	}
	if g.failed.Load() {
		panic(ErrAbandoned)
	}
}

func (g *Group) arrive(at site) <-chan struct{} {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.waiting == 0 {
		g.site, g.open = at, make(chan struct{})
	} else if g.site != at {
		panic(ErrDiverged)
	}
	g.waiting++
	g.release()
	return g.open
}

// Leave notes that an item has returned or faulted.
func (g *Group) Leave(faulted bool) {
	if faulted {
		g.failed.Store(true)
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	g.running--
	g.release()
}

func (g *Group) release() {
	if g.waiting > 0 && g.waiting == g.running {
		g.waiting = 0
		close(g.open)
	}
}
