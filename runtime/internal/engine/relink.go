package engine

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"unsafe"

	"github.com/gokernel/gokernel/internal/region"
	"github.com/gokernel/gokernel/runtime/internal/args"
	"github.com/gokernel/gokernel/runtime/internal/device"
	"github.com/gokernel/gokernel/runtime/internal/kept"
)

// The caller's goroutine follows a launch's links, and must not do so while an earlier launch may still change them.
// Such a launch is deferred: the runner collects it in its turn, and so all launches after it. Meanwhile the runner has
// all that is otherwise the user's goroutine's. What cannot be deferred waits for the backlog.

// changes is what the work in the backlog may change, that later calls look at.
type changes struct {
	links []*args.Layout // of the launches that store links
	all   bool           // any link, or which memory is kept
	spare bool           // spare capacity, which no claim covers
}

func (c *changes) any() bool { return c.all || c.spare || c.links != nil }

// affect reports whether a launch could not be collected yet.
func (c *changes) affect(k *Kernel, l *args.Layout) bool {
	return c.all || k.variables && c.any() || slices.ContainsFunc(c.links, l.Follows)
}

// noteChanges follows the collection of a launch.
func (s *state) noteChanges(k *device.Kernel, set *args.Set) {
	c := &s.changes
	if set.Layout.Stores && !slices.Contains(c.links, set.Layout) {
		c.links = append(c.links, set.Layout)
	}
	c.spare = c.spare || set.Appends()
	c.all = c.all || set.EditsKept() || k.Rewrites && s.device == Go()
}

// forgetChanges is for when they have all been made.
func (s *state) forgetChanges() {
	if s.changes.any() {
		s.collector.Rest()
	}
	s.changes = changes{}
}

// catchUp comes before a call that cannot be deferred, and may or may not follow links.
func (s *state) catchUp(follows bool) {
	if s.deferring || s.changes.all || follows && s.changes.links != nil {
		s.join(nil)
		s.deferring = false
		s.forgetChanges()
	}
}

// deferred reports whether it has left a launch to the runner. If not, the launch can be collected.
func (s *state) deferred(k *Kernel, loaded *device.Kernel, grid device.Box, root unsafe.Pointer) bool {
	if !s.deferring && !s.changes.affect(k, loaded.Layout) {
		return false
	}
	// A launch takes variables and kept memory as they are at its call.
	if !s.isRunning() || k.variables || len(k.Assumptions) > 0 && (s.device == Go() || s.Fallbacks != nil) || !s.device.Describe().Kept.IsEmpty() {
		s.deferring = true
		s.catchUp(true)
		return false
	}
	s.deferring = true
	o, taken := s.newOp(opCall), false
	o.call = func() error {
		s.forgetChanges()
		taken = true
		launch, err := s.collect(k, loaded, grid, root)
		if err == nil {
			s.do(launch)
			s.recycle(launch)
		}
		return err
	}
	o.undo = func() {
		if !taken {
			k.Recycle(root)
		}
	}
	s.submit(o)
	return true
}

// applyEdits follows a launch, and keeps anew each graph in which it has stored links.
func (s *state) applyEdits(set *args.Set) error {
	for _, m := range set.Kept {
		edits := set.EditsOf(m)
		if edits == nil {
			continue
		}
		if err := s.edit(m, edits); err != nil && !errors.Is(err, kept.ErrGone) { // nobody can ask for what is gone
			return fmt.Errorf("what it has stored in kept memory: %w", err)
		}
	}
	return nil
}

func (s *state) edit(old *kept.Memory, edits []args.Edit) error {
	table := &s.device.Describe().Kept
	start, err := table.Slice(old)
	if err != nil {
		return err
	}
	defer runtime.KeepAlive(start)
	storage := make([]byte, args.GraphOf(old).Room())
	if err := s.download(old, []args.Run{{Size: len(storage), Bytes: storage}}); err != nil {
		return err
	}
	g, contents := args.GraphOf(old).Edited(edits)
	m, err := s.newGraphMemory(g, region.Range{Ptr: start, Size: old.Size})
	if err != nil {
		return err
	}
	defer m.Release()
	if m.Retain(); s.Check {
		s.exchangeAll(m, g.Ranges())
	}
	if err := table.Replace(old, m); err != nil {
		m.Release()
		return err
	}
	return s.stream.Keep(m, region.Of(contents(storage)), s.stop)
}
