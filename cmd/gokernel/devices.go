package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/gokernel/gokernel/runtime"

	// Generated code imports this package. So does the tool, to get it vendored before the first generation.
	_ "github.com/gokernel/gokernel/runtime/gen1"
)

// A device is one entry of the JSON.
type device struct {
	Index  int
	Name   string
	Kind   string
	Picked bool
	Info   runtime.Info
}

func (d device) isGo() bool { return d.Kind == runtime.Go.String() }

func devices(ctx context.Context, c *call) (err error) {
	if file := os.Getenv(childVariable); file != "" {
		return serve(ctx, c, file)
	}
	if c.test {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, testLimit)
		defer cancel()
	}
	s := survey{json: c.json, limit: loadLimit, checkLimit: checkLimit}
	if s.self, err = os.Executable(); err != nil {
		return err
	}
	if s.scratch, err = os.MkdirTemp("", "gokernel"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(s.scratch)) }()
	l, findings, err := s.run(ctx)
	if err != nil {
		return err
	}
	if c.test {
		return testDevices(ctx, c, &s, l, findings)
	}
	if l.Devices == nil && l.Err == "" {
		return listGoDevice(c, findings)
	}
	fmt.Fprint(c.stdout, l.Stdout)
	fmt.Fprint(c.stderr, l.Stderr)
	if advise(c, findings); l.Err != "" {
		return errors.New(l.Err)
	}
	return nil
}

// listDevices loads the drivers.
func listDevices(c *call) (listing, error) {
	all, err := runtime.Devices()
	if err != nil {
		return listing{}, err
	}
	picked, pickErr := runtime.Pick()
	l := listing{Devices: describe(all, picked), Findings: runtime.Diagnose()}
	if err := printDevices(c, l.Devices); err != nil {
		return l, err
	}
	advise(c, l.Findings)
	return l, pickErr
}

// listGoDevice is for when no driver can be loaded.
func listGoDevice(c *call, findings []string) error {
	choice := os.Getenv("GOKERNEL_DEVICE")
	if err := os.Setenv("GOKERNEL_DEVICE", "go"); err != nil {
		return err
	}
	d, err := runtime.Pick()
	if err != nil {
		return err
	}
	picked := d
	if choice != "" && !strings.EqualFold(choice, "go") {
		picked, err = nil, fmt.Errorf("no device matches GOKERNEL_DEVICE=%s", choice)
	}
	defer advise(c, findings)
	return cmp.Or(printDevices(c, describe([]*runtime.Device{d}, picked)), err)
}

func describe(all []*runtime.Device, picked *runtime.Device) []device {
	list := make([]device, len(all))
	for i, d := range all {
		list[i] = device{i, d.Name(), d.Kind().String(), d == picked, d.Info()}
	}
	return list
}

func printJSON[T []device | testReport](w io.Writer, value T) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "\t")
	return encoder.Encode(value)
}

func printDevices(c *call, list []device) error {
	if c.json {
		return printJSON(c.stdout, list)
	}
	for _, d := range list {
		printDevice(c.stdout, d)
	}
	return nil
}

func advise(c *call, findings []string) {
	w := c.stdout
	if c.json {
		w = c.stderr
	}
	for _, text := range findings {
		fmt.Fprintf(w, "\n%s\n", text)
	}
}

func printDevice(w io.Writer, d device) {
	mark, info := " ", d.Info
	if d.Picked {
		mark = "*"
	}
	fmt.Fprintf(w, "%s %d  %s (%v)\n", mark, d.Index, d.Name, d.Kind)
	if d.isGo() {
		fmt.Fprintf(w, "     %d cores; groups of up to %d items\n", info.ComputeUnits, info.MaxGroup)
		return
	}
	fmt.Fprintf(w, "     %s, driver %s\n", info.Platform.Name, info.Driver)
	fmt.Fprintf(w, "     %d compute units; %d MiB of memory, %d MiB in one piece\n", info.ComputeUnits, info.Memory>>20, info.MaxAllocation>>20)
	fmt.Fprintf(w, "     groups of up to %d items, with %d KiB of local memory\n", info.MaxGroup, info.LocalMemory>>10)
	has := func(what string, it bool) string {
		if it {
			return what
		}
		return "no " + what
	}
	fmt.Fprintln(w, "    ", strings.Join([]string{
		has("float64", info.Float64), has("64-bit atomics", info.Atomics64), has("exact float32 division", info.ExactDivision),
	}, ", "))
}
