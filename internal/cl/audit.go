package cl

import (
	"fmt"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
)

// What tests use to find leaked handles, and to make calls fail.
var (
	live     atomic.Int64
	tracking atomic.Bool
	injector atomic.Pointer[func(call string) Status]
)

var origins = struct {
	sync.Mutex
	of map[uintptr]origin
}{of: map[uintptr]origin{}}

type origin struct {
	call string
	pcs  []uintptr
}

// Live returns how many handles have been created and not released.
func Live() int { return int(live.Load()) }

// Track sets whether new handles remember where they were created, for [Origins].
func Track(on bool) { tracking.Store(on) }

// Origins returns, for each tracked handle that is live, the call that created it and the stack of that call.
func Origins() []string {
	var stacks []string
	origins.Lock()
	defer origins.Unlock()
	for _, o := range origins.of {
		var stack strings.Builder
		stack.WriteString(o.call)
		for frames, more := runtime.CallersFrames(o.pcs), true; more; {
			var f runtime.Frame
			f, more = frames.Next()
			fmt.Fprintf(&stack, "\n\t%s\n\t\t%s:%d", f.Function, f.File, f.Line)
		}
		stacks = append(stacks, stack.String())
	}
	return stacks
}

// Inject has each call ask fail first, and fail with its answer unless that is Success. Nil ends it.
func Inject(fail func(call string) Status) { injector.Store(&fail) }

func injected(fn *function) Status {
	if fail := injector.Load(); fail != nil && *fail != nil {
		return (*fail)(fn.name)
	}
	return Success
}

func created(fn *function, handle uintptr) {
	live.Add(1)
	if tracking.Load() {
		pcs := make([]uintptr, 24)
		pcs = pcs[:runtime.Callers(3, pcs)]
		origins.Lock()
		defer origins.Unlock()
		origins.of[handle] = origin{fn.name, pcs}
	}
}

func released(handle uintptr) {
	live.Add(-1)
	origins.Lock()
	defer origins.Unlock()
	delete(origins.of, handle)
}
