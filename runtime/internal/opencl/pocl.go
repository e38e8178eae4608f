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

	"github.com/gokernel/gokernel/internal/cl"
)

// PoCL keeps the machine code of kernels in one cache for the process, with an item for each kernel, group shape and
// width of range. A command that starts takes a reference to an item at least as wide as its range, and adds a new item
// if there is none. When it ends, it drops a reference from the newest item of its kernel and group shape, whatever the
// width. So if one command adds an item while another holds the older, the counts go wrong, and an assertion in
// pocl_release_dlhandle_cache ends the process.
//
// A command that may add an item therefore runs apart from the other queues' commands of its kernel. All others run
// together, and a command never waits for its own queue, which is in order anyway.

const poclName = "Portable Computing Language"

// A gate orders the commands of the kernels of one name. Entries are too fine a key: PoCL knows a kernel by a hash of
// its name and source, which two programs or devices may share.
type gate struct {
	turn chan struct{} // has a token from enter to leave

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
	value, _ := gates.LoadOrStore(name, &gate{turn: make(chan struct{}, 1), last: map[*commandQueue]gated{}})
	g, _ := value.(*gate)
	return g
}

// enter waits until q may enqueue a command. Unless it fails, the caller must call leave.
func (g *gate) enter(q *commandQueue, e *entry, c command, stop <-chan struct{}) error {
	select {
	case g.turn <- struct{}{}: // even if stop is closed
	default:
		select {
		case g.turn <- struct{}{}:
		case <-stop:
			return context.Canceled
		}
	}
	for adds := !cached.has(e, c); ; {
		obstacle, err := g.obstacle(q, adds)
		if err == nil && obstacle == 0 {
			return nil
		}
		if err == nil {
			err = detach(stop, func() error {
				_ = obstacle.Wait() // a command that failed is over too, and its own queue reports that
				return obstacle.Release()
			})
		}
		if err != nil {
			g.leave()
			return err
		}
	}
}

func (g *gate) leave() { <-g.turn }

// obstacle returns a new reference to the event of a command that one from q must not meet, or 0.
func (g *gate) obstacle(q *commandQueue, adds bool) (cl.Event, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for other, last := range g.last {
		if other == q || !adds && !last.adds {
			continue
		}
		if stage, err := last.done.Stage(); err == nil && stage != cl.Complete {
			return last.done, last.done.Retain()
		}
		delete(g.last, other)
		if err := last.done.Release(); err != nil {
			return 0, err
		}
	}
	return 0, nil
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
