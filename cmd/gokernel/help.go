package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"strings"
)

type command struct {
	name, summary    string
	details, example string
	packages         bool // it takes -tags and package patterns
	devices          bool // it takes -json and -test
	run              func(context.Context, *call) error
}

var commands = []command{
	{
		name: "generate", summary: "write the launchers and OpenCL C of marked functions", packages: true, run: generate,
		details: `Generate writes gokernel_gen.go and gokernel_gen.cl in each package that has kernels; check both in.
A test file or a file under build constraints gets a pair of its own. A package with refused
code is left as it was, and the others are written. The default package is ".".`,
		example: "go tool gokernel generate ./...",
	},
	{
		name: "check", summary: "report refused kernels and stale generated files", packages: true, run: check,
		details: `Check does all that generate does, but writes nothing, and fails if generate would change a kernel.
So it also finds a change in a function that a kernel calls, in any package. Run it in CI.`,
		example: "go tool gokernel check ./...",
	},
	{
		name: "explain", summary: "tell what each kernel reads, writes, needs and still checks", packages: true, run: explain,
		details: `Explain prints, for each kernel, the memory that it reads and writes, what it needs of a device, its
variants, each run-time check that its fast variant keeps, and what prevents a better schedule on a
GPU. The last two come with the line and the reason.`,
		example: "go tool gokernel explain ./blur",
	},
	{
		name: "devices", summary: "list or test the devices, and explain a missing GPU", devices: true, run: devices,
		details: `Devices lists the devices, best first, with their limits. A star marks the one that runtime.Open
picks, which GOKERNEL_DEVICE can change. If there is no GPU, it says why and what to install. It loads
drivers in other processes, and names the vendor file of one that crashes or hangs.

With -test, it runs built-in kernels on each device beside Go, for under a minute, and fails if any
result differs. Paste its report into a bug report.`,
		example: "go tool gokernel devices -test",
	},
	{
		name: "mappings", summary: "list the Go functions that become OpenCL built-ins", run: mappings,
		details: `Mappings prints the Go functions that are not translated from their own source, and what each becomes.`,
		example: "go tool gokernel mappings | grep Sqrt",
	},
	{
		name: "version", summary: "print the version", run: version,
		details: `Version prints gokernel's version, the format of the files that it generates, and the Go that built it.`,
		example: "go tool gokernel version",
	},
}

func find(name string) (command, error) {
	for _, cmd := range commands {
		if cmd.name == name {
			return cmd, nil
		}
	}
	return command{}, fmt.Errorf("%w: unknown command %q", errUsage, name)
}

func (cmd command) flags(c *call) *flag.FlagSet {
	flags := flag.NewFlagSet(cmd.name, flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	if cmd.packages {
		flags.Func("tags", "a comma-separated `list` of build tags, as for go build", func(list string) error {
			c.tags = append([]string{}, strings.Fields(strings.ReplaceAll(list, ",", " "))...)
			return nil
		})
	}
	if cmd.devices {
		flags.BoolVar(&c.json, "json", false, "print JSON")
		flags.BoolVar(&c.test, "test", false, "run kernels on each device, and compare the results with Go's")
	}
	return flags
}

func overview(w io.Writer) {
	fmt.Fprint(w, "Gokernel runs Go functions on a GPU.\n\nUsage:\n\n\tgokernel <command> [arguments]\n\nCommands:\n\n")
	for _, cmd := range commands {
		fmt.Fprintf(w, "\t%-10s%s\n", cmd.name, cmd.summary)
	}
	fmt.Fprint(w, `
Mark a function, and generate gives it a launcher, here launchDouble(q, grid, s):

	//gokernel:kernel
	func double(it kernel.Item, s []float32) { s[it.X()] *= 2 }

Run 'gokernel help <command>' for more, with an example.
`)
}

func help(c *call, args []string) error {
	switch {
	case len(args) == 0 || args[0] == "help":
		overview(c.stdout)
		return nil
	case len(args) > 1:
		return fmt.Errorf("%w: help takes one command", errUsage)
	}
	cmd, err := find(args[0])
	if err != nil {
		return err
	}
	usage := "gokernel " + cmd.name
	if cmd.packages {
		usage += " [-tags list] [packages]"
	}
	if cmd.devices {
		usage += " [-json] [-test]"
	}
	fmt.Fprintf(c.stdout, "Usage: %s\n\n%s\n\n", usage, cmd.details)
	if flags := cmd.flags(c); cmd.packages || cmd.devices {
		fmt.Fprint(c.stdout, "Flags:\n\n")
		flags.SetOutput(c.stdout)
		flags.PrintDefaults()
		fmt.Fprintln(c.stdout)
	}
	fmt.Fprintf(c.stdout, "Example:\n\n\t%s\n", cmd.example)
	return nil
}
