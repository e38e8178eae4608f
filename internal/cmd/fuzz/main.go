// Command fuzz writes random kernels, runs them on OpenCL in every variant, and compares them with Go.
//
// It prints counts by construct, variant and fault. A disagreement or a refusal fails it, and leaves the program's
// source in place. If the number of any kind of kernel is given, there are none of the other kinds.
// A kernel is named after its seed, so this tries one again, alone:
//
//	go run ./internal/cmd/fuzz -seed 1234 -language 1
//
// Clang checks the C of every variant, also of those that no launch takes.
//
// A program that -binaries leaves prints its counts, and takes -shard and -shards to run a part of its kernels. Under
// a simulator, its -threads leaves out the large launches.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
)

func main() {
	var p plan
	flag.Uint64Var(&p.seed, "seed", 1, "the first kernel's seed")
	flag.IntVar(&p.language, "language", 700, "how many kernels mix all of the language")
	flag.IntVar(&p.packed, "packed", 200, "how many kernels of loops over slices share builds")
	flag.IntVar(&p.single, "single", 100, "how many such kernels are built alone, as fusion needs")
	flag.IntVar(&p.linked, "linked", 200, "how many kernels follow host pointers and read variables; a fifth of a pack share a build")
	flag.IntVar(&p.grouped, "grouped", 50, "how many kernels have barriers; each is built alone")
	flag.IntVar(&p.forked, "forked", 50, "how many are only branches and loops around barriers; each is built alone")
	flag.IntVar(&p.scheduled, "scheduled", 200, "how many are everyday kernels, for the schedules; each is built alone")
	flag.IntVar(&p.dynamic, "dynamic", 200, "how many recurse, allocate and store pointers; a fifth of a pack share a build")
	flag.IntVar(&p.idioms, "idioms", 100, "how many are lists of small expressions, which a driver may match to the wrong instruction")
	flag.IntVar(&p.pack, "pack", 20, "kernels to an OpenCL build")
	flag.IntVar(&p.size, "size", 200, "kernels to a program")
	flag.IntVar(&p.jobs, "jobs", runtime.NumCPU(), "programs at a time")
	flag.StringVar(&p.binaries, "binaries", "", "put the programs in this `folder`, for a machine without Go, and run none")
	flag.BoolVar(&p.interpret, "interpret", false, "use no driver: run the IR in the interpreter after every pass, and name the first that is wrong")
	flag.Parse()
	if flag.NArg() > 0 || min(p.pack, p.size, p.jobs) < 1 || p.interpret && p.binaries != "" {
		flag.Usage()
		os.Exit(2)
	}
	onlyThoseGiven("language", "packed", "single", "linked", "grouped", "forked", "scheduled", "dynamic", "idioms")
	debug.SetGCPercent(400) // the collector would take a quarter of the translator's time
	counts, err := p.run(context.Background(), os.Stderr)
	fmt.Print(counts)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// onlyThoseGiven sets those flags to zero that the command line leaves out, unless it leaves out all.
func onlyThoseGiven(names ...string) {
	rest := slices.Clone(names)
	flag.Visit(func(f *flag.Flag) { rest = slices.DeleteFunc(rest, func(name string) bool { return name == f.Name }) })
	if len(rest) < len(names) {
		for _, name := range rest {
			_ = flag.Set(name, "0") // any int takes that
		}
	}
}
