package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/gokernel/gokernel/internal/test/random"
	"github.com/gokernel/gokernel/internal/test/scratch"
)

type plan struct {
	seed                     uint64
	language, packed, single int
	grouped                  int
	pack, builds, jobs       int
	binaries                 string
}

type counts map[string]int

func (c counts) String() string {
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(c)) {
		fmt.Fprintf(&text, "%8d %s\n", c[name], name)
	}
	return text.String()
}

// packs writes the kernels, in the groups that share a build.
func (p plan) packs() [][]random.Kernel {
	seed := p.seed
	some := func(n, pack int, write func(uint64) random.Kernel) [][]random.Kernel {
		var kernels []random.Kernel
		for range n {
			kernels = append(kernels, write(seed))
			seed++
		}
		return slices.Collect(slices.Chunk(kernels, pack))
	}
	return slices.Concat(some(p.language, p.pack, random.Language), some(p.packed, p.pack, random.Grid),
		some(p.single, 1, random.Grid), some(p.grouped, 1, random.Group))
}

func (p plan) run(ctx context.Context, progress io.Writer) (counts, error) {
	var (
		mu       sync.Mutex
		total    = counts{}
		failures error
		running  sync.WaitGroup
		slots    = make(chan struct{}, p.jobs)
	)
	for packs := range slices.Chunk(p.packs(), p.builds) {
		slots <- struct{}{}
		running.Go(func() {
			defer func() { <-slots }()
			report, err := p.program(ctx, packs)
			mu.Lock()
			defer mu.Unlock()
			kernels := slices.Concat(packs...)
			for _, k := range kernels {
				for name, n := range k.Constructs {
					total["construct: "+name] += n
				}
			}
			for line := range strings.Lines(report) {
				number, name, _ := strings.Cut(strings.TrimSpace(line), " ")
				if n, err := strconv.Atoi(number); err == nil {
					total[name] += n
				}
			}
			failures = errors.Join(failures, err)
			_, _ = fmt.Fprintf(progress, "seeds %d to %d: passed: %t\n", kernels[0].Seed, kernels[len(kernels)-1].Seed, err == nil)
		})
	}
	running.Wait()
	return total, failures
}

// program builds the packs into one command, and returns what it prints.
func (p plan) program(ctx context.Context, packs [][]random.Kernel) (report string, err error) {
	dir, err := os.MkdirTemp("", "gokernel-fuzz-")
	if err != nil {
		return "", err
	}
	defer func() {
		if err != nil {
			err = fmt.Errorf("in %s:\n%w", filepath.Join(dir, "main.go"), err)
		} else {
			err = os.RemoveAll(dir)
		}
	}()
	binary := filepath.Join(dir, "program")
	if p.binaries != "" {
		if binary, err = filepath.Abs(filepath.Join(p.binaries, fmt.Sprint("fuzz", packs[0][0].Seed))); err != nil {
			return "", err
		}
	}
	if err := build(ctx, dir, binary, packs); err != nil || p.binaries != "" {
		return "", err
	}
	var stderr strings.Builder
	cmd := exec.CommandContext(ctx, binary)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("%s%w", &stderr, err)
	}
	return string(out), err
}

func build(ctx context.Context, dir, binary string, packs [][]random.Kernel) error {
	m, err := scratch.New(ctx, dir, scratch.Project+"/fuzzed")
	if err != nil {
		return err
	}
	if err := errors.Join(m.Write("main.go", random.Program(packs)), m.Write("tick.go", random.IdleTick)); err != nil {
		return err
	}
	if err := errors.Join(m.Generate(ctx), m.Write("tick.go", random.CountingTick)); err != nil {
		return err
	}
	// Unoptimised Go builds sooner, and is the plainer reference.
	_, err = m.Go(ctx, "build", "-gcflags=-N -l", "-ldflags=-s -w", "-o", binary)
	return err
}
