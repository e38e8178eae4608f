package opencl

import (
	"os"
	"runtime/debug"
)

// What a kernel may write comes back to the host, and a launch need not have written all of it: of a [][]T, one row
// may be the input and another the output. The input may be memory that the process cannot write, as a mapped file is.

// deliver copies a download into the host's memory. If some of that is read-only, it stores only the bytes that differ.
func deliver(host, download []byte) {
	if !hitsProtection(func() { copy(host, download) }) {
		return
	}
	for i, b := range download[:len(host)] {
		if host[i] != b {
			host[i] = b
		}
	}
}

// overwritable reports whether a driver can download straight into the host's memory.
func overwritable(host []byte) bool {
	return len(host) == 0 || !hitsProtection(func() {
		for i, page := 0, os.Getpagesize(); i < len(host); i += page {
			store(&host[i], host[i])
		}
		store(&host[len(host)-1], host[len(host)-1])
	})
}

// store keeps the compiler from dropping a store that changes nothing.
//
//go:noinline
func store(p *byte, b byte) { *p = b }

// hitsProtection reports whether write stopped at a page that it may not change.
func hitsProtection(write func()) (hit bool) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() { hit = recover() != nil }()
	write()
	return false
}
