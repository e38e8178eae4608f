// Gokernel translates Go functions into GPU kernels, and generates typed launchers for them.
//
// Add it to a module, mark a function, and generate:
//
//	go get -tool github.com/gokernel/gokernel/cmd/gokernel
//	go tool gokernel generate ./...
//
// Run "gokernel help" for the commands. The exit status is 1 for refused code, stale files or any other failure,
// and 2 for a wrong call.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"slices"
	"strings"
)

func main() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(300) // syntax and types live to the end, so collecting often frees little
	}
	if os.Getenv("GOMEMLIMIT") == "" {
		limitHeap(0)
	}
	os.Exit(run(context.Background(), os.Stdout, os.Stderr, os.Args[1:]))
}

// A call is one run of a command.
type call struct {
	stdout, stderr io.Writer
	args           []string // after the flags
	tags           []string
	json, test     bool
}

var (
	errReported = errors.New("the problems have been printed")
	errUsage    = errors.New("wrong call")
)

func run(ctx context.Context, stdout, stderr io.Writer, args []string) int {
	err := dispatch(ctx, &call{stdout: stdout, stderr: stderr}, args)
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errUsage):
		fmt.Fprintf(stderr, "gokernel: %v\nRun 'gokernel help' for usage.\n", err)
		return 2
	case !errors.Is(err, errReported):
		fmt.Fprintln(stderr, "gokernel:", strings.TrimPrefix(err.Error(), "gokernel: "))
	}
	return 1
}

func dispatch(ctx context.Context, c *call, args []string) error {
	switch {
	case len(args) == 0:
		overview(c.stderr)
		return fmt.Errorf("%w: no command", errUsage)
	case slices.Contains([]string{"help", "-h", "-help", "--help"}, args[0]):
		return help(c, args[1:])
	case args[0] == "-version" || args[0] == "--version":
		return version(ctx, c)
	}
	cmd, err := find(args[0])
	if err != nil {
		return err
	}
	flags := cmd.flags(c)
	switch err := flags.Parse(args[1:]); {
	case errors.Is(err, flag.ErrHelp):
		return help(c, args[:1])
	case err != nil:
		return fmt.Errorf("%w: %w", errUsage, err)
	}
	c.args = flags.Args()
	for _, arg := range c.args {
		switch {
		case !cmd.packages:
			return fmt.Errorf("%w: %s takes no arguments", errUsage, cmd.name)
		case strings.HasPrefix(arg, "-"):
			return fmt.Errorf("%w: the flag %s must come before the packages", errUsage, arg)
		case isFile(arg):
			return fmt.Errorf("%w: %s is a file; name its package's folder", errUsage, arg)
		}
	}
	return cmd.run(ctx, c)
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir() && strings.HasSuffix(path, ".go")
}
