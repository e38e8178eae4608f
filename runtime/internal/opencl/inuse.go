package opencl

import (
	"errors"

	"github.com/gokernel/gokernel/internal/region"
	"github.com/gokernel/gokernel/runtime/internal/kept"
)

// inUse is the device memory that a command queue's commands refer to, and that must therefore last until its next sync.
type inUse struct {
	held         map[*kept.Memory]bool // whether it is written
	retired      []*block
	retiredBytes int
	wrappers     []*block // idle
}

// hold keeps m from being freed.
func (u *inUse) hold(m *kept.Memory, written bool) {
	before, held := u.held[m]
	if !held {
		m.Retain()
	}
	u.held[m] = before || written
}

// drop takes a user from a block.
func (u *inUse) drop(b *block) {
	if b.users--; b.users == 0 {
		u.retired = append(u.retired, b)
		u.retiredBytes += b.size
	}
}

// wrapper returns a block for wrapping host memory.
func (u *inUse) wrapper() (b *block) {
	n := len(u.wrappers)
	if n == 0 {
		return &block{wrapped: true}
	}
	b, u.wrappers = u.wrappers[n-1], u.wrappers[:n-1]
	return b
}

func (u *inUse) crowded() bool {
	return len(u.retired) > 256 || u.retiredBytes > 256<<20 || len(u.held) > 4096
}

// emptied returns m with no entries. Clearing takes as long as a map was ever large, so a large one is replaced.
func emptied[K comparable, V any](m map[K]V) map[K]V {
	if m == nil || len(m) > 256 {
		return map[K]V{}
	}
	clear(m)
	return m
}

// free lets go of it all, once the commands are done.
func (u *inUse) free() (err error) {
	for _, b := range u.retired {
		if b.wrapped {
			err = errors.Join(err, wrappings.release(b.host))
			b.pinner.Unpin()
			u.wrappers = append(u.wrappers, b)
		} else {
			b.Free()
		}
	}
	for m := range u.held {
		m.Release()
	}
	u.held = emptied(u.held)
	u.retired, u.retiredBytes = region.Empty(u.retired), 0
	return err
}
