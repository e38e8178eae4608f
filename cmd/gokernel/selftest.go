package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	goruntime "runtime"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/gokernel/gokernel/cmd/gokernel/internal/selftest"
	"github.com/gokernel/gokernel/runtime"
)

// This file is "devices -test". Each check runs in a process of its own, so a crash or a hang costs only that check.

const (
	testLimit  = 55 * time.Second // for the whole command
	checkLimit = 25 * time.Second

	// checkVariable tells a child the numbers of its device and its check.
	checkVariable = "GOKERNEL_DEVICES_CHECK"
)

// An outcome is how a check ended.
type outcome string

const (
	passed  outcome = "ok"
	wrong   outcome = "FAIL"
	crashed outcome = "CRASH"
	hung    outcome = "HANG"
	late    outcome = "OUT OF TIME"
	unfit   outcome = "not run"
)

func (o outcome) bad() bool { return o != passed && o != unfit }

// A result is one check on one device.
type result struct {
	Check   string
	Outcome outcome
	Detail  string `json:",omitempty"`
	Seconds float64
}

// A testReport is all that the command found.
type testReport struct {
	Version  string
	Devices  []testedDevice
	Findings []string `json:",omitempty"`
}

type testedDevice struct {
	device
	Results []result
}

// runCheck is a child's work.
func runCheck(ctx context.Context, which string) (r result, err error) {
	var d, c int
	if _, err := fmt.Sscan(which, &d, &c); err != nil {
		return r, fmt.Errorf("%s: %w", checkVariable, err)
	}
	all, err := runtime.Devices()
	if err != nil {
		return r, err
	}
	if d >= len(all)-1 {
		return result{Outcome: wrong, Detail: "the device is no longer listed"}, nil
	}
	return judge(selftest.Checks[c].Run(ctx, all[d])), nil
}

func judge(err error) result {
	switch {
	case err == nil:
		return result{Outcome: passed}
	case errors.Is(err, selftest.ErrNotRun):
		return result{Outcome: unfit, Detail: err.Error()}
	}
	return result{Outcome: wrong, Detail: err.Error()}
}

// check runs one check in a child, for which ctx has the command's deadline.
func (s *survey) check(ctx context.Context, d, c int) result {
	start := time.Now()
	env := append(slices.Clone(s.sound), fmt.Sprintf("%s=%d %d", checkVariable, d, c), "GOKERNEL_PROFILE=")
	r, output, err := ask[result](ctx, s, s.checkLimit, env...)
	switch {
	case err == nil:
	case ctx.Err() != nil:
		r.Outcome = late
	case errors.Is(err, context.DeadlineExceeded):
		r.Outcome, r.Detail = hung, fmt.Sprint("no answer in ", s.checkLimit)
	default:
		lines := strings.SplitAfter(strings.TrimSpace(output), "\n")
		r.Outcome, r.Detail = crashed, strings.TrimSpace(err.Error()+"\n"+strings.Join(lines[:min(len(lines), 6)], ""))
	}
	r.Check, r.Seconds = selftest.Checks[c].Name, time.Since(start).Round(100*time.Millisecond).Seconds()
	return r
}

// test runs all checks on the OpenCL devices. Each device has its own workers, so that one that hangs holds up no other.
func (s *survey) test(ctx context.Context, devices []device) (tested []testedDevice) {
	var all errgroup.Group
	for _, d := range devices {
		if d.isGo() {
			continue
		}
		results := make([]result, len(selftest.Checks))
		tested = append(tested, testedDevice{d, results})
		all.Go(func() error {
			var workers errgroup.Group
			workers.SetLimit(min(max(goruntime.NumCPU()/(len(devices)-1), 2), 4))
			for c := range results {
				workers.Go(func() error {
					results[c] = s.check(ctx, d.Index, c)
					return nil
				})
			}
			return workers.Wait()
		})
	}
	_ = all.Wait() // none fails
	return tested
}

// testDevices prints the report, and fails unless every driver loaded and every check that could run passed.
func testDevices(ctx context.Context, c *call, s *survey, l listing, broken []string) error {
	r := testReport{versionLine(), s.test(ctx, l.Devices), slices.Concat(l.Findings, broken)}
	if err := r.write(c); err != nil {
		return err
	}
	if len(broken) > 0 || slices.ContainsFunc(r.Devices, func(d testedDevice) bool { return d.count(outcome.bad) > 0 }) {
		return errReported
	}
	return nil
}

func (d testedDevice) count(match func(outcome) bool) (n int) {
	for _, r := range d.Results {
		if match(r.Outcome) {
			n++
		}
	}
	return n
}

func (r testReport) write(c *call) error {
	if c.json {
		return printJSON(c.stdout, r)
	}
	fmt.Fprintln(c.stdout, r.Version)
	for _, d := range r.Devices {
		if err := d.write(c.stdout); err != nil {
			return err
		}
	}
	if len(r.Devices) == 0 {
		fmt.Fprintln(c.stdout, "\nThere is no OpenCL device, so nothing was tested. Kernels run as Go.")
	}
	advise(c, r.Findings)
	return nil
}

func (d testedDevice) write(w io.Writer) error {
	fmt.Fprintln(w)
	printDevice(w, d.device)
	fmt.Fprintf(w, "     %s; %s; platform %s\n\n", d.Info.Vendor, d.Info.Version, d.Info.Platform.Version)
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, r := range d.Results {
		fmt.Fprintf(table, "     %s\t%s\t%.1f s\n", r.Outcome, r.Check, r.Seconds)
	}
	if err := table.Flush(); err != nil {
		return err
	}
	for _, r := range d.Results {
		if r.Detail != "" {
			fmt.Fprintf(w, "\n     %s: %s\n", r.Check, strings.ReplaceAll(r.Detail, "\n", "\n         "))
		}
	}
	agree, bad := d.count(func(o outcome) bool { return o == passed }), d.count(outcome.bad)
	_, err := fmt.Fprintf(w, "\n     %d passed, %d failed, %d not run\n", agree, bad, len(d.Results)-agree-bad)
	return err
}
