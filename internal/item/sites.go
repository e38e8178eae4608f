package item

import (
	"hash/maphash"
	"runtime"
	"slices"
	"sync"

	"github.com/gokernel/gokernel/internal/format"
)

// Sites numbers the chains of calls in a kernel's source that lead to a barrier or to local memory.
//
// Program counters alone would not do. Go copies a deferred call to each return, a function literal wherever its
// function is inlined, and a generic function for each shape of its type arguments.
type Sites struct {
	Deferred []string // as in format.Kernel

	known sync.Map // the site of each hash of program counters

	mu    sync.Mutex
	sites map[call]site
	lines map[line][]uintptr
}

// A site is the number of a chain of calls. The empty chain has 0.
type site int

// unwinding is the site of any call that a panic has led to.
const unwinding site = -1

// A call is the last of a chain.
type call struct {
	outer   site
	file    string // or the name of a deferred call
	line, n int    // n tells apart the calls on one line
}

// A line is the calls on a line of the source, in one copy of its function's code.
type line struct {
	call
	entry uintptr
}

var seed = maphash.MakeSeed()

// here returns the site of its caller.
func (s *Sites) here() site {
	var page struct {
		hash uint64
		pcs  [16]uintptr
	}
	depth := 0
	for n := len(page.pcs); n == len(page.pcs); depth += n {
		clear(page.pcs[:])
		n = runtime.Callers(2+depth, page.pcs[:])
		page.hash = maphash.Comparable(seed, page)
	}
	if known, ok := s.known.Load(page.hash); ok {
		at, _ := known.(site)
		return at
	}
	pcs := make([]uintptr, depth)
	at := s.resolve(runtime.CallersFrames(pcs[:runtime.Callers(2, pcs)]))
	s.known.Store(page.hash, at)
	return at
}

func (s *Sites) resolve(frames *runtime.Frames) (at site) {
	var stack []runtime.Frame
	for more := true; more; {
		var f runtime.Frame
		if f, more = frames.Next(); f.Function == "runtime.gopanic" {
			return unwinding
		}
		stack = append(stack, f)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.sites == nil {
		s.sites, s.lines = map[call]site{}, map[line][]uintptr{}
	}
	for i := len(stack) - 1; i > 0; i-- {
		f := stack[i]
		c := call{outer: at, file: format.CallName(f.Function, stack[i-1].Function)}
		if !slices.Contains(s.Deferred, c.file) {
			// A stack has no columns, so a line's calls are numbered in the order in which they first ran.
			c.file, c.line = f.File, f.Line
			l := line{c, f.Entry}
			if !slices.Contains(s.lines[l], f.PC) {
				s.lines[l] = append(s.lines[l], f.PC)
			}
			c.n = slices.Index(s.lines[l], f.PC)
		}
		if s.sites[c] == 0 {
			s.sites[c] = site(len(s.sites) + 1)
		}
		at = s.sites[c]
	}
	return at
}
