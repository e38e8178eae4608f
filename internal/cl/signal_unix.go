//go:build (linux || darwin) && !android && !ios && (amd64 || arm64) && !gokernel_noopencl

package cl

import (
	"sync"
	"syscall"
	"unsafe"

	"github.com/ebitengine/purego"
)

// An action is room for a struct sigaction. Its first word is the handler.
type action [32]uintptr

// saved holds the handlers from before the first of the calls that are now in a driver.
var saved struct {
	sync.Mutex
	calls   int
	actions [32]action
}

// keepSignals notes the signal handlers, and returns a function that undoes what a driver has done to them since.
// PoCL and LLVM replace Go's, after which signal.Notify loses signals and a division by zero kills the process.
func keepSignals() (restore func()) {
	sigaction, err := purego.Dlsym(purego.RTLD_DEFAULT, "sigaction")
	if err != nil {
		return func() {} // then no driver can call it either
	}
	exchange := func(signal int, set, get *action) {
		_, _, _ = purego.SyscallN(sigaction, uintptr(signal), uintptr(unsafe.Pointer(set)), uintptr(unsafe.Pointer(get)))
	}
	saved.Lock()
	defer saved.Unlock()
	if saved.calls++; saved.calls == 1 {
		for signal := 1; signal < len(saved.actions); signal++ {
			exchange(signal, nil, &saved.actions[signal])
		}
	}
	return func() {
		saved.Lock()
		defer saved.Unlock()
		saved.calls--
		const ignore = 1
		now, gos := new(action), saved.actions[syscall.SIGURG][0]
		for signal := 1; signal < len(saved.actions); signal++ {
			exchange(signal, nil, now)
			// A change to the default, to ignoring or to Go's handler is the program's own, through os/signal.
			if handler := now[0]; handler != saved.actions[signal][0] && handler > ignore && handler != gos {
				exchange(signal, &saved.actions[signal], nil)
			}
		}
	}
}
