// Package trial runs random kernels on a device and in plain Go, and compares results and faults.
//
// For each kernel it looks for the shortest slices that Go accepts, and launches with those and with one element
// fewer: that is where a guard that is off by one shows.
package trial

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"sort"
	"time"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/runtime"
)

// A Kernel is a random function, and the way to launch it.
type Kernel struct {
	Seed        uint64
	Dims, Cells int
	Linked      bool                              // it reads Input.Host and package-level variables
	Func        func(x, y, z, w, h int, in Input) // nil for a kernel with barriers, which the Go device calls
	Launch      func(q *runtime.Queue, grid runtime.Grid, which int, in Input)
	Symbol      string // of its build
	Which       int
}

// Generated is the text of the program's gokernel_gen.cl, which says what variants each build has.
var Generated string

// Main tries the kernels in every variant, and exits with 1 if any disagreed. Change sets the package-level variables.
//
// It prints each kernel's name as it starts, and then its counts as "number name" lines, so that a crash loses nothing.
func Main(change func(state int), kernels []Kernel) {
	shard := flag.Int("shard", 0, "try only this part of the kernels, counted from 0")
	shards := flag.Int("shards", 1, "how many parts there are")
	inGo := flag.Bool("go", false, "launch on the Go device, for a program that has the interpreter linked in")
	flag.Parse()
	if *shard < 0 || *shard >= *shards {
		flag.Usage()
		os.Exit(2)
	}
	var chosen []Kernel
	build := -1
	for _, k := range kernels {
		if k.Which == 0 {
			build++
		}
		if build%*shards == *shard {
			chosen = append(chosen, k)
		}
	}
	if err := run(change, chosen, *inGo); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(change func(state int), kernels []Kernel, inGo bool) (err error) {
	// PoCL compiles a kernel again for each shape of group. That is only worth its time where there are barriers.
	if !slices.ContainsFunc(kernels, func(k Kernel) bool { return k.Func == nil }) {
		if err := os.Setenv("POCL_WORK_GROUP_SPECIALIZATION", "0"); err != nil {
			return err
		}
	}
	t := tester{change: change, counts: map[string]int{}, queues: map[string]*runtime.Queue{}, ran: map[string]bool{}}
	if t.file, err = format.Parse(Generated); err != nil {
		return err
	}
	kinds := []runtime.Kind{runtime.GPU, runtime.Accelerator, runtime.CPU}
	if inGo {
		kinds = []runtime.Kind{runtime.Go}
		if err := os.Setenv("GOKERNEL_SERIAL", "1"); err != nil { // Tick serves one goroutine
			return err
		}
	}
	for _, variant := range format.VariantNames {
		if err := os.Setenv("GOKERNEL_VARIANT", variant); err != nil {
			return err
		}
		q, openErr := runtime.Open(runtime.Require(kinds...), runtime.Observe(t.observe))
		if openErr != nil {
			return openErr
		}
		defer func() { err = errors.Join(err, q.Close()) }()
		t.queues[variant] = q
	}
	devices, err := runtime.Devices()
	if err != nil {
		return err
	}
	if t.inGo, err = runtime.Open(runtime.On(devices[len(devices)-1])); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, t.inGo.Close()) }()
	for _, k := range kernels {
		fmt.Printf("random%d\n", k.Seed)
		if failure := t.try(k); failure != nil {
			t.counts["kernels that disagree"]++
			fmt.Fprintf(os.Stderr, "random%d: %v\n", k.Seed, failure)
			err = errors.New("some kernels disagree with Go")
		} else {
			t.counts["kernels that agree on "+t.queues["general"].Device().Name()]++
		}
		for name, n := range t.counts {
			fmt.Println(n, name)
		}
		clear(t.counts)
	}
	return err
}

type tester struct {
	change func(state int)
	counts map[string]int
	queues map[string]*runtime.Queue
	inGo   *runtime.Queue
	file   *format.File
	ran    map[string]bool // the variants that the present setup has run in
}

func (t tester) observe(e runtime.Event) {
	if e.Kind == runtime.LaunchEvent {
		t.ran[e.Variant] = true
	}
}

func (t tester) try(k Kernel) error {
	described, err := t.file.Kernel(k.Symbol)
	if err != nil {
		return err
	}
	variants := described.Variants
	if t.queues["general"].Device().Kind() == runtime.Go {
		variants = variants[len(variants)-1:] // the interpreter runs them all
	}
	took := map[string]bool{}
	for _, s := range t.setups(k) {
		want := t.reference(k, s, newWritten(), true)
		if want.endless {
			continue
		}
		clear(t.ran)
		for _, v := range variants {
			if t.ran[v.Name] { // in place of one that does not serve this launch
				continue
			}
			if err := t.compare(k, s, want, t.queues[v.Name]); err != nil {
				return fmt.Errorf("%s variant, %v: %w", v.Name, s, err)
			}
		}
		for name := range t.ran {
			t.counts["launches: "+name]++
			took["kernels that ran: "+name] = true
		}
		if s.group > 0 {
			took[fmt.Sprint("kernels that ran in groups of ", s.group)] = true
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

func (t tester) launch(k Kernel, q *runtime.Queue, s setup, w written) error {
	grid := runtime.Range(s.grid[:k.Dims]...)
	if s.group > 0 {
		grid = grid.Group(s.group)
	}
	in := s.input(w)
	fuel = math.MaxInt // the Go device calls Tick too, on inputs that are known to end
	for _, state := range s.states() {
		t.change(state)
		k.Launch(q, grid, k.Which, in)
	}
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute) // a hang is a find too
	defer cancel()
	return q.Wait(ctx)
}

func (t tester) compare(k Kernel, s setup, want outcome, q *runtime.Queue) error {
	got := newWritten()
	err := t.launch(k, q, s, got)
	var f *runtime.Fault
	switch {
	case errors.As(err, &f) && s.group > 0 && !want.clean(): // the Go device knows only one of the faults
		t.counts["fault: in a group"]++
	case f != nil:
		if expected, ok := want.faults[f.Item]; !ok || expected != (fault{f.Line, f.Message}) {
			return fmt.Errorf("item %v faults at line %d with %q; in Go its fault is %+v", f.Item, f.Line, f.Message, expected)
		}
		t.counts["fault: "+number.ReplaceAllString(f.Message, "N")]++
	case err != nil:
		return err
	case !want.clean():
		for item, f := range want.faults {
			return fmt.Errorf("no fault; in Go item %v panics at line %d with %q", item, f.line, f.message)
		}
	default:
		return errors.Join(differ("Out", got.cells, want.cells), differ("Bins", got.bins, want.bins))
	}
	return nil
}

func differ[T comparable](name string, got, want []T) error {
	for i := range want {
		if got[i] != want[i] {
			return fmt.Errorf("%s[%d] is %v; in Go it is %v", name, i, got[i], want[i])
		}
	}
	return nil
}
