// Host measures what the runtime costs on the host's side, each figure beside its baseline: copies, an empty launch,
// a new process's first result, batching, the Go device, nested arguments, jobs on Go's own data, and a deadline.
// It also shows how many
// launches before one Wait scale.
//
// Usage:
//
//	host [-size MiB] [-runs n] [-launches n] [name ...]
//
// The names are copy, launch, start, batch, go, nested, values, deadline and many; the default is all. GOKERNEL_DEVICE picks
// the OpenCL device.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"github.com/gokernel/gokernel/runtime"
)

//go:generate go tool gokernel generate

func main() {
	size := flag.Int("size", 1024, "MiB that copy moves and that batch may use; batch works through 8 times as much, and nested half")
	runs := flag.Int("runs", 21, "interleaved runs for each median")
	launches := flag.Int("launches", 1_000_000, "the largest of the three sizes of many")
	flag.Parse()
	var err error
	if side := os.Getenv(childVariable); side != "" {
		err = firstResult(side)
	} else if settings := os.Getenv(manyVariable); settings != "" {
		err = oneOfMany(settings)
	} else {
		b := &bench{ctx: context.Background(), out: os.Stdout, bytes: *size << 20, runs: *runs, launches: *launches}
		err = b.run(flag.Args())
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "host:", err)
		os.Exit(1)
	}
}

// A bench is the settings of a run.
type bench struct {
	ctx                   context.Context
	device                *runtime.Device
	bytes, runs, launches int
	out                   io.Writer
}

func (b *bench) run(names []string) error {
	all := []string{"start", "copy", "launch", "batch", "go", "nested", "values", "deadline", "many"}
	measures := []func(*bench) error{
		(*bench).start, (*bench).copy, (*bench).launch, (*bench).batch, (*bench).goDevice, (*bench).nested, (*bench).values,
		(*bench).deadline, (*bench).many,
	}
	if i := slices.IndexFunc(names, func(name string) bool { return !slices.Contains(all, name) }); i >= 0 {
		return fmt.Errorf("there is no benchmark %q; there are %q", names[i], all)
	}
	if b.bytes <= 0 || b.runs <= 0 || b.launches < 100 {
		return errors.New("-size and -runs must be positive, and -launches at least 100")
	}
	d, err := pickOpenCL()
	if err != nil {
		return err
	}
	b.device = d
	fmt.Fprintf(b.out, "%v, driver %s; medians by the wall clock\n", d, d.Info().Driver)
	if !slices.Equal(names, []string{"many"}) {
		fmt.Fprintf(b.out, columns, "work", "gokernel", "baseline", "ratio", "")
	}
	for i, name := range all {
		if len(names) == 0 || slices.Contains(names, name) {
			if err := measures[i](b); err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
		}
	}
	return nil
}

func pickOpenCL() (*runtime.Device, error) {
	return runtime.Pick(runtime.Require(runtime.GPU, runtime.Accelerator, runtime.CPU))
}

// duel runs ours and theirs in turn, after one run of each to warm up, and returns their medians.
func duel(runs int, ours, theirs func() error) (medians [2]time.Duration, err error) {
	var times [2][]time.Duration
	for range runs + 1 {
		for side, f := range [...]func() error{ours, theirs} {
			start := time.Now()
			if err := f(); err != nil {
				return medians, err
			}
			times[side] = append(times[side], time.Since(start))
		}
	}
	for side := range times {
		medians[side] = slices.Sorted(slices.Values(times[side][1:]))[runs/2]
	}
	return medians, nil
}

const columns = "%-64s %10s %10s %6s  %s\n"

// row adds a line to the table.
func (b *bench) row(work string, medians [2]time.Duration, note string) {
	show := func(d time.Duration) string {
		if d < time.Millisecond {
			return fmt.Sprintf("%.1f µs", 1e6*d.Seconds())
		}
		return fmt.Sprintf("%.1f ms", 1e3*d.Seconds())
	}
	ratio := fmt.Sprintf("%.2f", medians[0].Seconds()/medians[1].Seconds())
	fmt.Fprintf(b.out, columns, work, show(medians[0]), show(medians[1]), ratio, note)
}
