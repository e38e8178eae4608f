package trial

import (
	"fmt"
	"runtime"
	"strings"

	"github.com/gokernel/gokernel/kernel"
)

// fuel is how many more iterations all the loops of one run in Go may take.
var fuel int

type outOfFuel struct{}

// Tick counts one iteration of a loop.
func Tick() {
	if fuel--; fuel < 0 {
		panic(outOfFuel{})
	}
}

type fault struct {
	line    int
	message string
}

// An outcome is what Go does with a setup.
type outcome struct {
	written
	results []string // a description of each item's
	faults  map[kernel.Dim]fault
	endless bool
}

func (o outcome) clean() bool { return !o.endless && len(o.faults) == 0 }

// reference calls the kernel's function for each item in turn, or only up to the first that panics.
func (t tester) reference(k Kernel, s setup, w written, all bool) outcome {
	o := outcome{written: w, faults: map[kernel.Dim]fault{}}
	if s.group > 0 {
		if err := t.launch(k, t.inGo, s, w); err != nil {
			o.faults[kernel.Dim{}] = fault{message: err.Error()}
		}
		return o
	}
	in, describe := s.input(w), k.prepareResults(s, w)
	item := func(at kernel.Dim) { k.Func(at.X, at.Y, at.Z, s.grid[0], s.grid[1], in) }
	for _, state := range s.states() {
		t.change(state)
		if o.clean() {
			o.run(s.grid, all, item)
		} else if all && !o.endless { // a device may have begun this launch before the fault is known, so it must end too
			later := outcome{faults: map[kernel.Dim]fault{}}
			later.run(s.grid, all, item)
			o.endless = later.endless
		}
	}
	if all && o.clean() {
		o.results = describe()
	}
	return o
}

func (o *outcome) run(grid [3]int, all bool, item func(kernel.Dim)) {
	fuel = 100_000
	for i := range grid[0] * grid[1] * grid[2] {
		at := kernel.Dim{X: i % grid[0], Y: i / grid[0] % grid[1], Z: i / grid[0] / grid[1]}
		func() {
			defer func() {
				if p := recover(); p != nil {
					o.endless = p == outOfFuel{}
					o.faults[at] = fault{panicLine(), strings.TrimPrefix(fmt.Sprint(p), "runtime error: ")}
				}
			}()
			item(at)
		}()
		if o.endless || !all && !o.clean() {
			break
		}
	}
}

// panicLine returns the innermost line of the random program, during a panic.
func panicLine() int {
	var pcs [32]uintptr
	frames := runtime.CallersFrames(pcs[:runtime.Callers(0, pcs[:])])
	for {
		if f, more := frames.Next(); !more || strings.HasPrefix(f.Function, "main.") {
			return f.Line
		}
	}
}
