package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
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

func devices(_ context.Context, c *call) error {
	all, err := runtime.Devices()
	if err != nil {
		return err
	}
	picked, pickErr := runtime.Pick()
	list := make([]device, len(all))
	for i, d := range all {
		list[i] = device{i, d.Name(), d.Kind(), d == picked, d.Info()}
	}
	advice := c.stdout
	if c.json {
		advice = c.stderr
		encoder := json.NewEncoder(c.stdout)
		encoder.SetIndent("", "\t")
		if err := encoder.Encode(list); err != nil {
			return err
		}
	} else {
		for _, d := range list {
			printDevice(c.stdout, d)
		}
	}
	for _, text := range runtime.Diagnose() {
		fmt.Fprintf(advice, "\n%s\n", text)
	}
	return pickErr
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
