// Everyday times plain Go kernels, in which each item loops over a row or counts with an atomic, beside PyTorch on
// CUDA. It runs on the device that GOKERNEL_DEVICE picks, and checks each result before it times the kernel.
//
// Usage:
//
//	everyday [-run regexp] [-peers python]
package main

//go:generate go tool gokernel generate

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"

	"github.com/gokernel/gokernel/runtime"
)

type options struct {
	run    *regexp.Regexp
	python string
	small  bool
}

func main() {
	o := options{run: regexp.MustCompile("")}
	flag.Func("run", "run only the jobs whose name or set (tuned, further, blind, studied, unseen, narrow) matches this `regexp`", func(s string) (err error) {
		o.run, err = regexp.Compile(s)
		return err
	})
	flag.StringVar(&o.python, "peers", "python3", "time PyTorch with this `python`, or not at all if it is empty")
	flag.Parse()
	if flag.NArg() > 0 {
		flag.Usage()
		os.Exit(2)
	}
	if err := run(os.Stdout, o); err != nil {
		fmt.Fprintln(os.Stderr, "everyday:", err)
		os.Exit(1)
	}
}

// run goes on after a job or a peer fails, since the others' figures still count.
func run(w io.Writer, o options) error {
	var chosen []set
	for _, s := range sets {
		jobs := slices.DeleteFunc(slices.Clone(s.jobs), func(j job) bool { return !o.run.MatchString(j.name) && !o.run.MatchString(s.name) })
		if len(jobs) > 0 {
			chosen = append(chosen, set{s.name, jobs})
		}
	}
	if len(chosen) == 0 {
		return fmt.Errorf("no job matches %q", o.run)
	}
	device, err := runtime.Pick()
	if err != nil {
		return err
	}
	var finishPeers func(names []string) (map[string]peer, error)
	if o.python != "" {
		if finishPeers, err = startPeers(o.python); err != nil {
			return fmt.Errorf("%w; -peers= runs without Python", err)
		}
	}

	var failures []error
	var names []string
	rows := make([][]row, len(chosen))
	for i, s := range chosen {
		rows[i], err = measure(s.jobs, o.small)
		failures = append(failures, err)
		for _, r := range rows[i] {
			names = append(names, r.name)
		}
	}
	var peers map[string]peer
	if finishPeers != nil {
		if peers, err = finishPeers(names); err != nil {
			failures = append(failures, fmt.Errorf("the peers: %w", err))
		}
	}
	for i, s := range chosen {
		_, err := fmt.Fprintf(w, "The %s kernels, on %s:\n\n%s\n", s.name, device.Name(), table(rows[i], peers))
		failures = append(failures, err)
	}
	return errors.Join(failures...)
}
