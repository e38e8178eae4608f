// Command offline compiles the kernels of generated files for GPUs that are not there: with Intel's ocloc for an Iris Xe,
// and with clang for a Radeon (amdgcn) and for spir64. It takes every variant that a GPU could run, as the runtime would
// give it to that driver.
//
//	go run ./internal/cmd/offline -ocloc build/drivers/ocloc/ocloc examples/*/gokernel_gen.cl
//
// A build that fails or takes too long fails it. It prints each target's slowest build.
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/internal/software"
	"github.com/gokernel/gokernel/internal/test/tool"
)

// A target is a compiler. Its command reads kernel.cl, and may write to the working folder.
type target struct {
	name    string
	lacks   []format.Need
	command []string
}

func targets(ocloc string) []target {
	clang := []string{tool.Clang(), "-x", "cl", "-cl-std=CL1.2", "-w", "-O2", "-c", "kernel.cl"}
	return []target{
		{
			"Iris Xe",
			[]format.Need{format.Float64, format.ExactDivision},
			[]string{ocloc, "compile", "-device", "tgllp", "-options", "-cl-std=CL1.2 -w", "-file", "kernel.cl"},
		},
		{"amdgcn", nil, slices.Concat(clang, []string{"-target", "amdgcn-amd-amdhsa", "-mcpu=gfx1030", "-nogpulib"})},
		// This is how Mesa starts, and most of its devices have none of the optional features.
		{
			"spir64",
			[]format.Need{format.Float64, format.ExactDivision, format.Atomics64},
			slices.Concat(clang, []string{"-target", "spir64", "-emit-llvm", "-DGO_MESA"}),
		},
	}
}

// A build is one variant for one target.
type build struct {
	name, source string

	took time.Duration // of processor time
	err  error
}

func main() {
	ocloc := flag.String("ocloc", "build/drivers/ocloc/ocloc", "the `path` of Intel's offline compiler, which scripts/get-driver installs")
	only := flag.String("run", "", "compile only the entry points that match this `regexp`")
	limit := flag.Duration("limit", 10*time.Minute, "the longest that one build may take")
	flag.Parse()
	match, matchErr := regexp.Compile(*only)
	path, err := filepath.Abs(*ocloc)
	if err = errors.Join(err, matchErr); err == nil {
		for _, t := range targets(path) {
			err = errors.Join(err, t.compileAll(context.Background(), os.Stdout, flag.Args(), match, *limit))
		}
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func (t target) compileAll(ctx context.Context, report io.Writer, paths []string, match *regexp.Regexp, limit time.Duration) (err error) {
	var builds []build
	for _, path := range paths {
		more, err := t.read(path, match)
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		builds = append(builds, more...)
	}
	if builds == nil {
		return fmt.Errorf("%s: there is no kernel to compile", t.name)
	}
	var workers errgroup.Group
	workers.SetLimit(runtime.NumCPU())
	for i := range builds {
		workers.Go(func() error {
			builds[i].took, builds[i].err = t.compile(ctx, builds[i].source, limit)
			return nil
		})
	}
	err = workers.Wait()
	for _, b := range builds {
		if b.err != nil {
			err = errors.Join(err, fmt.Errorf("%s, for %s: %w", b.name, t.name, b.err))
		}
	}
	slowest := slices.MaxFunc(builds, func(a, b build) int { return cmp.Compare(a.took, b.took) })
	fmt.Fprintf(report, "%s: %d builds; the slowest took %.1f s of processor time (%s)\n", t.name, len(builds), slowest.took.Seconds(), slowest.name)
	return err
}

// read returns the builds of one generated file.
func (t target) read(path string, match *regexp.Regexp) (builds []build, err error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	file, err := format.Parse(string(text))
	if err != nil {
		return nil, err
	}
	for _, key := range file.Keys() {
		k, err := file.Kernel(key)
		if err != nil {
			return nil, err
		}
		missing := slices.DeleteFunc(slices.Clone(k.Needs), func(n format.Need) bool { return !slices.Contains(t.lacks, n) })
		for _, v := range k.Variants {
			beyond := slices.ContainsFunc(v.Hardware, func(u format.Use) bool { return !u.Checked && slices.Contains(t.lacks, u.Need) })
			if v.Only == "cpu" || beyond || !match.MatchString(v.Entry) {
				continue
			}
			source, err := software.Source(file, v.Entry, missing)
			if err != nil {
				return nil, err
			}
			builds = append(builds, build{name: path + ": " + v.Entry, source: source})
		}
	}
	return builds, nil
}

func (t target) compile(ctx context.Context, source string, limit time.Duration) (took time.Duration, err error) {
	dir, err := os.MkdirTemp("", "gokernel-offline-")
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	if err := os.WriteFile(filepath.Join(dir, "kernel.cl"), []byte(source), 0o666); err != nil {
		return 0, err
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	cmd := exec.CommandContext(ctx, t.command[0], t.command[1:]...)
	cmd.Dir, cmd.WaitDelay = dir, time.Second
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState != nil {
		took = cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	}
	switch {
	case err == nil:
		return took, nil
	case ctx.Err() != nil:
		return took, fmt.Errorf("not finished after %v", limit)
	}
	return took, fmt.Errorf("%w\n%.2000s", err, strings.TrimSpace(string(out)))
}
