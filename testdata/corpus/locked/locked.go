// Package locked leaves some locks held when it is initialised.
package locked

import "sync"

var writing, reading, released sync.RWMutex

func init() {
	writing.Lock()
	reading.RLock()
	released.Lock()
	defer released.Unlock()
}

// Readable tries each lock for reading.
func Readable() (can [3]bool) {
	try := func(m *sync.RWMutex) bool {
		if !m.TryRLock() {
			return false
		}
		m.RUnlock()
		return true
	}
	return [3]bool{try(&writing), try(&reading), try(&released)}
}
