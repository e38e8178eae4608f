// Bench times generated kernels beside naive hand-written OpenCL and other libraries, on the device that
// GOKERNEL_DEVICE picks. It compares results before it times anything.
//
// Usage:
//
//	bench [-run regexp] [-shrink n] [-runs n] [-peers python] [-chart file.svg]
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
)

// A benchmark adds its rows to the rig's table.
type benchmark struct {
	name string
	set  set
	run  func(*rig)
}

// A set is kernels whose ratios have a common mean.
type set string

const (
	tuned   set = "tuned"
	untuned set = "untuned"
	apart   set = "apart" // in no mean
)

var benchmarks = slices.Concat(tunedKernels, untunedKernels, primitives, jobs)

type options struct {
	run          *regexp.Regexp
	shrink, runs int
	python       string
	chart        string
}

func main() {
	o := options{run: regexp.MustCompile("")}
	flag.Func("run", "run only the benchmarks whose name or set (tuned, untuned, apart) matches this `regexp`", func(s string) (err error) {
		o.run, err = regexp.Compile(s)
		return err
	})
	flag.IntVar(&o.shrink, "shrink", -1, "halve each benchmark's work `n` times, up to 18 (default 0 on a GPU, and 6 elsewhere)")
	flag.IntVar(&o.runs, "runs", 21, "how many times to run each side")
	flag.StringVar(&o.python, "peers", "", "also time PyTorch, CuPy and Numba, with this `python`")
	flag.StringVar(&o.chart, "chart", "", "draw the kernels' ratios in this SVG `file`")
	flag.Parse()
	if flag.NArg() > 0 || o.runs < 1 || o.shrink > 18 {
		flag.Usage()
		os.Exit(2)
	}
	if err := run(os.Stdout, o); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

// run goes on after a benchmark fails, since the others' figures still count.
func run(w io.Writer, o options) error {
	chosen := slices.DeleteFunc(slices.Clone(benchmarks), func(b benchmark) bool {
		return !o.run.MatchString(b.name) && !o.run.MatchString(string(b.set))
	})
	if len(chosen) == 0 {
		return fmt.Errorf("no benchmark matches %q", o.run)
	}
	r, err := newRig(o.shrink, o.runs)
	if err != nil {
		return err
	}
	var failures []error
	for _, b := range chosen {
		fmt.Fprint(os.Stderr, b.name, " ")
		failures = append(failures, r.measure(b))
	}
	fmt.Fprintln(os.Stderr)
	failures = append(failures, r.q.Close())
	if o.python != "" {
		failures = append(failures, timePeers(o.python, o.runs, r.rows))
	}
	title := fmt.Sprintf("%s, work halved %d times, medians of %d runs", r.q.Device().Name(), r.shrink, o.runs)
	failures = append(failures, printTable(w, title, r.rows))
	if o.chart != "" {
		failures = append(failures, os.WriteFile(o.chart, chart(r.q.Device().Name(), r.rows), 0o666))
	}
	return errors.Join(failures...)
}
