package device

import (
	"context"
	"errors"
	"fmt"

	"github.com/gokernel/gokernel/runtime/internal/kept"
)

// GraceBytes is how much of a queue's Keeps and Puts still takes effect once its Wait is cancelled. The host's slices
// are the program's again when Wait returns, so those bytes must be copied first, and more would take too long.
const GraceBytes = 128 << 20

// A Grace counts a stream's use of GraceBytes.
type Grace struct{ used uintptr }

// Covers reports whether an upload of that size fits in what is left, and takes it from that if so.
func (g *Grace) Covers(size uintptr) bool {
	if size > GraceBytes-g.used {
		return false
	}
	g.used += size
	return true
}

// Reset follows a cancellation.
func (g *Grace) Reset() { g.used = 0 }

// EndKeep makes m ready, with the error of its Keep, which it returns.
func EndKeep(m *kept.Memory, err error) error {
	if err != nil {
		err = fmt.Errorf("Keep: %w", err) //nolint:staticcheck // it is the name of the call
	}
	m.Ready(err)
	return err
}

var errKeepDropped = errors.New("a cancelled Wait cut short the Keep of this memory; call runtime.Keep again")

// DropKeep ends a Keep that was stopped, and is beyond the grace.
func DropKeep(m *kept.Memory) error {
	m.Ready(errKeepDropped)
	return context.Canceled
}
