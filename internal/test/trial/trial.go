// Package trial runs random kernels on a device and in plain Go, and compares results and faults.
//
// For each kernel it looks for the shortest slices that Go accepts, and launches with those and with one element
// fewer: that is where a guard that is off by one shows.
package trial

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"sort"
	"time"

	"github.com/gokernel/gokernel/runtime"
)

// A Kernel is a random function, and the way to launch it.
type Kernel struct {
	Seed        uint64
	Dims, Cells int
	Func        func(x, y, z, w, h int, in Input) // nil for a kernel with barriers, which the Go device calls
	Launch      func(q *runtime.Queue, grid runtime.Grid, which int, in Input)
	Which       int
}

// variants are the names that GOKERNEL_VARIANT takes.
var variants = []string{"general", "fast", "fused"}

// Main tries the kernels in every variant, prints counts as "number name" lines, and exits with 1 if any disagreed.
func Main(kernels []Kernel) {
	counts, err := run(kernels)
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		fmt.Println(counts[name], name)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(kernels []Kernel) (counts map[string]int, err error) {
	// PoCL would otherwise compile a kernel again for each shape of group.
	if err := os.Setenv("POCL_WORK_GROUP_SPECIALIZATION", "0"); err != nil {
		return nil, err
	}
	t := tester{counts: map[string]int{}, queues: map[string]*runtime.Queue{}}
	for _, variant := range variants {
		if err := os.Setenv("GOKERNEL_VARIANT", variant); err != nil {
			return nil, err
		}
		q, openErr := runtime.Open(runtime.Require(runtime.GPU, runtime.Accelerator, runtime.CPU))
		if openErr != nil {
			return nil, openErr
		}
		defer func() { err = errors.Join(err, q.Close()) }()
		t.queues[variant] = q
	}
	devices, err := runtime.Devices()
	if err != nil {
		return nil, err
	}
	if t.inGo, err = runtime.Open(runtime.On(devices[len(devices)-1])); err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, t.inGo.Close()) }()
	for _, k := range kernels {
		if failure := t.try(k); failure != nil {
			t.counts["kernels that disagree"]++
			err = errors.Join(err, fmt.Errorf("random%d: %w", k.Seed, failure))
			continue
		}
		t.counts["kernels that agree on "+t.queues["general"].Device().Name()]++
	}
	return t.counts, err
}

type tester struct {
	counts map[string]int
	queues map[string]*runtime.Queue
	inGo   *runtime.Queue
}

func (t tester) try(k Kernel) error {
	took := map[string]bool{}
	for _, s := range t.setups(k) {
		want := t.reference(k, s, newWritten(), true)
		if want.endless {
			continue
		}
		for _, variant := range variants {
			ran, err := t.compare(k, s, want, t.queues[variant])
			if err != nil {
				return fmt.Errorf("%s variant, %v: %w", ran, s, err)
			}
			if ran == variant {
				t.counts["launches: "+ran]++
				took["kernels that ran: "+ran] = true
			}
		}
		took["kernels that ran to their end"] = took["kernels that ran to their end"] || want.clean()
	}
	for name, yes := range took {
		if yes {
			t.counts[name]++
		}
	}
	return nil
}

// setups returns inputs on which the kernel panics, inputs on which it just does not, and those cut short.
func (t tester) setups(k Kernel) (list []setup) {
	r := rand.New(rand.NewPCG(k.Seed, 2))
	scratch := newWritten()
	passes := func(s setup) bool { return t.reference(k, s, scratch, false).clean() }
	for attempt, clean, faulty := 0, 0, 0; attempt < 60 && clean < 4; attempt++ {
		s := newSetup(r, k)
		if !passes(s) {
			if faulty++; faulty <= 4 {
				list = append(list, s)
			}
			continue
		}
		clean++
		list = append(list, s)
		for i := range s.lengths {
			shorter := s
			s.lengths[i] = sort.Search(longest, func(n int) bool {
				shorter.lengths[i] = n
				return passes(shorter)
			})
		}
		list = append(list, s)
		for i, n := range s.lengths {
			if short := s; n > 0 {
				short.lengths[i]--
				list = append(list, short)
			}
		}
	}
	return list
}

var number = regexp.MustCompile(`-?\b\d+`)

func (k Kernel) launch(q *runtime.Queue, s setup, w written) error {
	grid := runtime.Range(s.grid[:k.Dims]...)
	if s.group > 0 {
		grid = grid.Group(s.group)
	}
	k.Launch(q, grid, k.Which, s.input(w))
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute) // a hang is a find too
	defer cancel()
	return q.Wait(ctx)
}

// compare launches once, and returns the variant that ran.
func (t tester) compare(k Kernel, s setup, want outcome, q *runtime.Queue) (variant string, err error) {
	got, before := newWritten(), q.Stats()
	err = k.launch(q, s, got)
	after := q.Stats()
	variant = variants[after.Fast-before.Fast+after.Fused-before.Fused]
	var f *runtime.Fault
	switch {
	case errors.As(err, &f) && s.group > 0 && !want.clean(): // the Go device knows only one of the faults
		t.counts["fault: in a group"]++
	case f != nil:
		if expected, ok := want.faults[f.Item]; !ok || expected != (fault{f.Line, f.Message}) {
			return variant, fmt.Errorf("item %v faults at line %d with %q; in Go its fault is %+v", f.Item, f.Line, f.Message, expected)
		}
		t.counts["fault: "+number.ReplaceAllString(f.Message, "N")]++
	case err != nil:
		return variant, err
	case !want.clean():
		for item, f := range want.faults {
			return variant, fmt.Errorf("no fault; in Go item %v panics at line %d with %q", item, f.line, f.message)
		}
	default:
		return variant, errors.Join(differ("Out", got.cells, want.cells), differ("Bins", got.bins, want.bins))
	}
	return variant, nil
}

func differ[T comparable](name string, got, want []T) error {
	for i := range want {
		if got[i] != want[i] {
			return fmt.Errorf("%s[%d] is %v; in Go it is %v", name, i, got[i], want[i])
		}
	}
	return nil
}
