package opencl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/gokernel/gokernel/internal/cl"
	"github.com/gokernel/gokernel/runtime/internal/channel"
)

// PoCL keeps the machine code of kernels in one cache for the process, with an item for each kernel, group shape and
// width of range. A command that starts takes a reference to an item at least as wide as its range, and adds a new item
// if there is none. When it ends, it drops a reference from the newest item of its kernel and group shape, whatever the
// width. So if one command adds an item while another holds the older, the counts go wrong, and an assertion in
// pocl_release_dlhandle_cache ends the process.
//
// A command that may add an item therefore starts while no other queue has a command of its kernel. All others run
// together, and a command never waits for its own queue, which is in order anyway.

const poclName = "Portable Computing Language"

// A gate orders the commands of the kernels of one name. Entries are too fine a key: PoCL knows a kernel by a hash of
// its name and source, which two programs or devices may share.
type gate struct {
	lock chan struct{} // has a token from enter to leave

	mu   sync.Mutex
	last map[*commandQueue]gated // until that queue's next sync
}

// gated is a queue's last command through a gate.
type gated struct {
	done cl.Event
	adds bool // it or an earlier one may add an item
}

var gates sync.Map // of a kernel's name: its *gate

func gateOf(name string) *gate {
	value, _ := gates.LoadOrStore(name, &gate{lock: make(chan struct{}, 1), last: map[*commandQueue]gated{}})
	g, _ := value.(*gate)
	return g
}

// enter waits until q may enqueue a command. Unless it fails, the caller must call leave.
func (g *gate) enter(q *commandQueue, e *entry, c command, stop <-chan struct{}) error {
	select {
	case g.lock <- struct{}{}: // even if stop is closed
	default:
		select {
		case g.lock <- struct{}{}:
		case <-stop:
			return context.Canceled
		}
	}
	// OpenCL cannot wait for a command to start, and this is rare, so it polls.
	for adds, pause := !cached.has(e, c), 50*time.Microsecond; ; pause = min(2*pause, 2*time.Millisecond) {
		open, err := g.isOpen(q, adds)
		if err == nil && open {
			return nil
		}
		if err == nil && channel.Closed(stop) {
			err = context.Canceled
		}
		if err != nil {
			g.leave()
			return err
		}
		time.Sleep(pause)
	}
}

func (g *gate) leave() { <-g.lock }

// isOpen reports whether a command from q can start now. One that may add an item needs all others to have ended. The
// rest need only that those which may add one have started, since PoCL takes the item before it says so.
func (g *gate) isOpen(q *commandQueue, adds bool) (bool, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for other, last := range g.last {
		if other == q || !adds && !last.adds {
			continue
		}
		switch stage, err := last.done.Stage(); {
		case err != nil || stage == cl.Complete: // a command that failed is over too, and its own queue reports that
			delete(g.last, other)
			if err := last.done.Release(); err != nil {
				return false, err
			}
		case stage == cl.Running && !adds:
			g.last[other] = gated{done: last.done}
		default:
			return false, nil
		}
	}
	return true, nil
}

// passed notes the command that q has enqueued since enter.
func (g *gate) passed(q *commandQueue, e *entry, c command, done cl.Event) error {
	if err := done.Retain(); err != nil {
		return err
	}
	if !slices.Contains(q.gates, g) {
		q.gates = append(q.gates, g)
	}
	adds := cached.add(e, c)
	g.mu.Lock()
	defer g.mu.Unlock()
	before := g.last[q]
	g.last[q] = gated{done, adds || before.adds}
	return before.done.Release()
}

// forget follows a sync of q.
func (g *gate) forget(q *commandQueue) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	last := g.last[q]
	delete(g.last, q)
	return last.done.Release()
}

// A cacheModel knows items that PoCL's cache is sure to have.
type cacheModel struct {
	mu     sync.Mutex
	widest map[cacheKey][3]int
	added  int // since widest was last emptied
}

type cacheKey struct {
	entry *entry
	group [3]int
	size  [3]int // if the driver chooses the group, which it does by this
}

// maxAdded is how many items the model adds before it forgets them all. PoCL drops the least recently used of 128,
// and this leaves room for the items of commands that were enqueued before the model last forgot.
const maxAdded = 60

var cached = cacheModel{widest: map[cacheKey][3]int{}}

func keyOf(e *entry, c command) cacheKey {
	if c.group[0] == 0 {
		return cacheKey{entry: e, size: c.global}
	}
	return cacheKey{entry: e, group: c.group}
}

func widen(a, b [3]int) [3]int { return [3]int{max(a[0], b[0]), max(a[1], b[1]), max(a[2], b[2])} }

func (m *cacheModel) has(e *entry, c command) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	widest := m.widest[keyOf(e, c)]
	return widen(widest, c.global) == widest
}

// add notes a command, and reports whether it may add an item.
func (m *cacheModel) add(e *entry, c command) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	key := keyOf(e, c)
	if widest := m.widest[key]; widen(widest, c.global) == widest {
		return false
	}
	if m.added++; m.added > maxAdded {
		clear(m.widest)
		m.added = 1
	}
	m.widest[key] = widen(m.widest[key], c.global)
	return true
}

// poclCacheProblem returns an error if the platform is PoCL, and cannot write the folder that all its builds go
// through. PoCL itself then only offers no device, or fails a build without a log.
func poclCacheProblem(platform string) error {
	if platform != poclName || runtime.GOOS == "windows" {
		return nil
	}
	dir := "/tmp/pocl/kcache"
	if home, ok := os.LookupEnv("HOME"); ok {
		dir = home + "/.cache/pocl/kcache"
	}
	if cache := os.Getenv("XDG_CACHE_HOME"); cache != "" {
		dir = cache + "/pocl/kcache"
	}
	dir = cmp.Or(os.Getenv("POCL_CACHE_DIR"), dir)
	probe, err := "", os.MkdirAll(dir, 0o700)
	if err == nil {
		probe, err = os.MkdirTemp(dir, "probe")
	}
	if err == nil {
		err = os.Remove(probe)
	}
	if err != nil {
		return fmt.Errorf("%w in %s (%w); set POCL_CACHE_DIR to a folder that it can write", ErrCache, dir, err)
	}
	return nil
}

// ErrCache means that PoCL is installed, and only lacks a folder.
var ErrCache = errors.New("PoCL cannot write its cache")
