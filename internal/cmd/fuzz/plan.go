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
	"regexp"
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
	linked, grouped, forked  int
	scheduled, dynamic       int
	idioms                   int
	pack, size, jobs         int
	binaries                 string
	interpret                bool
}

type counts map[string]int

func (c counts) String() string {
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(c)) {
		fmt.Fprintf(&text, "%8d %s\n", c[name], name)
	}
	return text.String()
}

// A program is a list of packs, and a pack is the kernels that share an OpenCL build.
type program [][]random.Kernel

// programs writes the kernels. Those with barriers get programs of their own, since PoCL is set up differently for them.
func (p plan) programs() (programs []program) {
	seed, room := p.seed, 0
	add := func(n, pack int, write func(uint64) random.Kernel) {
		kernels := make([]random.Kernel, n)
		for i := range kernels {
			kernels[i] = write(seed)
			seed++
		}
		for pack := range slices.Chunk(kernels, pack) {
			if room <= 0 {
				programs, room = append(programs, nil), p.size
			}
			last := &programs[len(programs)-1]
			*last, room = append(*last, pack), room-len(pack)
		}
	}
	add(p.language, p.pack, random.Language)
	add(p.packed, p.pack, random.Grid)
	add(p.single, 1, random.Grid)
	// What one kernel of a build writes counts as written for all, which would hide a missed store in a large pack.
	add(p.linked, max(p.pack/5, 1), random.Linked)
	room = 0
	add(p.grouped, 1, random.Group)
	room = 0
	add(p.scheduled, 1, random.Scheduled)
	room = 0
	add(p.dynamic, max(p.pack/5, 1), random.Dynamic) // those of a build share their routines
	room = 0
	add(p.forked, 1, random.Forks)
	room = 0
	add(p.idioms, p.pack, random.Idioms)
	return programs
}

func (p plan) run(ctx context.Context, progress io.Writer) (counts, error) {
	var (
		mu       sync.Mutex
		total    = counts{}
		failures error
		running  sync.WaitGroup
		slots    = make(chan struct{}, p.jobs)
	)
	for _, packs := range p.programs() {
		slots <- struct{}{}
		running.Go(func() {
			defer func() { <-slots }()
			report, err := p.try(ctx, packs)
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

// try builds the packs into one command, and returns what it prints.
func (p plan) try(ctx context.Context, packs program) (report string, err error) {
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
	m, err := generate(ctx, dir, packs)
	if err != nil {
		return "", err
	}
	if p.interpret {
		return interpret(ctx, m, binary)
	}
	if err := build(ctx, m, binary); err != nil {
		return "", err
	}
	rejected := checkVariants(ctx, dir, len(packs))
	if p.binaries != "" {
		return "", rejected
	}
	var stderr strings.Builder
	cmd := exec.CommandContext(ctx, binary)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("%s%w; the last kernel to start was %s", &stderr, err, lastKernel(string(out)))
	}
	return string(out), errors.Join(rejected, err)
}

func lastKernel(report string) string {
	name := "none"
	for line := range strings.Lines(report) {
		if strings.HasPrefix(line, "random") {
			name = strings.TrimSpace(line)
		}
	}
	return name
}

func generate(ctx context.Context, dir string, packs program) (scratch.Module, error) {
	m, err := scratch.New(ctx, dir, scratch.Project+"/fuzzed")
	if err != nil {
		return "", err
	}
	if err := errors.Join(m.Write("main.go", random.Program(packs)), m.Write("tick.go", random.IdleTick)); err != nil {
		return "", err
	}
	return m, m.Generate(ctx)
}

// build leaves the source as it was translated.
func build(ctx context.Context, m scratch.Module, binary string, tags ...string) error {
	if err := m.Write("tick.go", random.CountingTick); err != nil {
		return err
	}
	// Unoptimised Go builds sooner, and is the plainer reference.
	_, err := m.Go(ctx, "build", "-tags="+strings.Join(tags, ","), "-gcflags=-N -l -dwarf=false", "-ldflags=-s -w", "-o", binary)
	return errors.Join(err, m.Write("tick.go", random.IdleTick))
}

// interpret runs the program with the interpreter in place of a driver, and returns the counts of both.
func interpret(ctx context.Context, m scratch.Module, binary string) (report string, err error) {
	if err := m.LinkInterpreter(ctx, "main"); err != nil {
		return "", err
	}
	if err := build(ctx, m, binary, scratch.InterpretTag); err != nil {
		return "", err
	}
	r, err := m.Interpret(ctx, binary, "-go")
	for name, n := range r.Counts {
		r.Output += fmt.Sprintln(n, "interpreter:", packName.ReplaceAllString(name, ""))
	}
	return r.Output, err
}

var packName = regexp.MustCompile(` pack\d+:`)
