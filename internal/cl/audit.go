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
	origins  sync.Map // of a live handle: its *origin
	injector atomic.Pointer[func(call string) Status]
)

type origin struct {
	call string
	pcs  []uintptr
}

// Live returns how many handles have been created and not released.
func Live() int { return int(live.Load()) }

// Track makes each handle from now on remember where it was created, for [Origins].
func Track() { tracking.Store(true) }

// Origins returns, for each tracked handle that is live, the call that created it and the stack of that call.
func Origins() []string {
	var stacks []string
	for _, value := range origins.Range {
		o, _ := value.(*origin)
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
		origins.Store(handle, &origin{fn.name, pcs[:runtime.Callers(3, pcs)]})
	}
}

func released(handle uintptr) {
	live.Add(-1)
	if tracking.Load() {
		origins.Delete(handle)
	}
}
