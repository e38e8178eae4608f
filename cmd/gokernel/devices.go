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
	Kind   runtime.Kind
	Picked bool
	Info   runtime.Info
}

func devices(ctx context.Context, c *call) (err error) {
	if file := os.Getenv(childVariable); file != "" {
		return serveListing(c, file)
	}
	s := survey{json: c.json, limit: loadLimit}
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
	if l == (listing{}) {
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
func listDevices(c *call) error {
	all, err := runtime.Devices()
	if err != nil {
		return err
	}
	picked, pickErr := runtime.Pick()
	if err := printDevices(c, all, picked); err != nil {
		return err
	}
	advise(c, runtime.Diagnose())
	return pickErr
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
	return cmp.Or(printDevices(c, []*runtime.Device{d}, picked), err)
}

func printDevices(c *call, all []*runtime.Device, picked *runtime.Device) error {
	list := make([]device, len(all))
	for i, d := range all {
		list[i] = device{i, d.Name(), d.Kind(), d == picked, d.Info()}
	}
	if c.json {
		encoder := json.NewEncoder(c.stdout)
		encoder.SetIndent("", "\t")
		return encoder.Encode(list)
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
	if d.Kind == runtime.Go {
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
