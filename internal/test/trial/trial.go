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
	"iter"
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

	// Results makes an argument in which the kernel stores pointers, and some that it may store, for Func and Launch to use.
	Results func(items int) (results, known any)

	*Everyday // in place of Func and Launch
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
	threads := flag.Int("threads", 0, "leave out launches with more threads than this, for a simulator")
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
	if err := run(change, chosen, *inGo, *threads); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(change func(state int), kernels []Kernel, inGo bool, threads int) (err error) {
	// PoCL compiles a kernel again for each shape of group. That is only worth its time where there are barriers.
	if !slices.ContainsFunc(kernels, func(k Kernel) bool { return k.Func == nil && k.Everyday == nil }) {
		if err := os.Setenv("POCL_WORK_GROUP_SPECIALIZATION", "0"); err != nil {
			return err
		}
	}
	t := tester{change: change, threads: threads, counts: map[string]int{}, queues: map[string]*runtime.Queue{}, ran: map[string]bool{}}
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
	if !inGo && threads == 0 {
		t.units = t.queues["general"].Device().Info().ComputeUnits
	}
	for _, k := range kernels {
		fmt.Printf("random%d\n", k.Seed)
		if failure := t.try(k); errors.Is(failure, errNoSchedule) {
			t.counts["kernels left out, which have no schedule"]++
		} else if failure != nil {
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

	threads int             // in a launch, at most; 0 for any number
	units   int             // of a driver's device, if it can take large launches; the interpreter divides small ones in every way
	ran     map[string]bool // the variants that the present setup has run in
}

func (t tester) observe(e runtime.Event) {
	if e.Kind == runtime.LaunchEvent {
		t.ran[e.Variant] = true
	}
}

// An attempt is one launch, and what Go does with it.
type attempt struct {
	fmt.Stringer
	grid  [3]int
	group int
	short bool // some slice of an everyday kernel is
	want  outcome

	// run returns how the results differ from Go's, and the launch's error.
	run func(*runtime.Queue) (differ, err error)
}

func (t tester) attempts(k Kernel) iter.Seq[attempt] {
	return func(yield func(attempt) bool) {
		if k.Everyday != nil {
			for _, m := range k.makers(t.units) {
				if !yield(k.everyday(m)) {
					return
				}
			}
			return
		}
		for _, s := range t.setups(k) {
			want := t.reference(k, s, newWritten(), true)
			run := func(q *runtime.Queue) (differences, err error) {
				got := newWritten()
				describe := k.prepareResults(s, got)
				if err := t.launch(k, q, s, got); err != nil {
					return nil, err
				}
				return errors.Join(differ("Out", got.cells, want.cells), differ("Bins", got.bins, want.bins),
					differ("the description of results", describe(), want.results)), nil
			}
			if !want.endless && !yield(attempt{Stringer: s, grid: s.grid, group: s.group, want: want, run: run}) {
				return
			}
		}
	}
}

// thorough is how many everyday kernels there are for each that a driver builds in all its variants.
const thorough = 8

var errNoSchedule = errors.New("the kernel has only the fast and the general variant")

// toForce returns the variants to ask for. Builds take nearly all of a driver's time, so most everyday kernels run
// only in their schedules, and not with a short slice, which would take the general variant.
func (t tester) toForce(k Kernel, all []format.Variant, a attempt) []format.Variant {
	if t.queues["general"].Device().Kind() == runtime.Go {
		return all[len(all)-1:] // the interpreter runs them all
	}
	if k.Everyday != nil && k.Seed%thorough != 0 {
		if a.short {
			return nil
		}
		teams := slices.DeleteFunc(slices.Clone(all), func(v format.Variant) bool { return v.Team == 0 })
		if all = all[:1]; len(teams) > 0 {
			all = teams
		}
	}
	return slices.DeleteFunc(slices.Clone(all), func(v format.Variant) bool {
		threads := max(v.Team, 1)
		for dim, size := range a.grid {
			threads *= (size-1)/max(v.Per[dim], v.Tile[dim], 1) + 1
		}
		return t.threads > 0 && threads > t.threads
	})
}

func (t tester) try(k Kernel) error {
	described, err := t.file.Kernel(k.Symbol)
	if err != nil {
		return err
	}
	if k.Everyday != nil && k.Seed%thorough != 0 && described.Variants[0].Name == "fast" {
		return errNoSchedule
	}
	took := map[string]bool{}
	for a := range t.attempts(k) {
		clear(t.ran)
		for _, v := range t.toForce(k, described.Variants, a) {
			if t.ran[v.Name] { // in place of one that does not serve this launch
				continue
			}
			if err := t.compare(a, t.queues[v.Name]); err != nil {
				return fmt.Errorf("%s variant, %v: %w", v.Name, a, err)
			}
		}
		for _, v := range described.Variants {
			if t.ran[v.Name] {
				t.counts["launches: "+v.Name]++
				took["kernels that ran: "+v.Name] = true
				took["kernels that ran in teams"] = took["kernels that ran in teams"] || v.Team > 0
			}
		}
		if a.group > 0 {
			took[fmt.Sprint("kernels that ran in groups of ", a.group)] = true
		}
		took["kernels that ran to their end"] = took["kernels that ran to their end"] || a.want.clean()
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
	return wait(q)
}

func wait(q *runtime.Queue) error {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute) // a hang is a find too
	defer cancel()
	return q.Wait(ctx)
}

func (t tester) compare(a attempt, q *runtime.Queue) error {
	differences, err := a.run(q)
	want := a.want
	var f *runtime.Fault
	switch {
	case errors.As(err, &f) && a.group > 0 && !want.clean(): // the Go device knows only one of the faults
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
		return differences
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
