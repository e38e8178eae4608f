package random

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"
)

//go:embed prelude.go.txt
var prelude string

//go:embed dynamic.go.txt
var dynamicPrelude string

//go:embed stores.go.txt
var storesPrelude string

// Every loop calls tick. It is empty while the kernels are translated, and then counts iterations, so that the run in Go
// finds the inputs on which a loop would not end.
const (
	IdleTick     = "package main\n\nfunc tick() {}\n"
	CountingTick = "package main\n\nimport \"github.com/gokernel/gokernel/internal/test/trial\"\n\nfunc tick() { trial.Tick() }\n" +
		"\nfunc init() { trial.Generated = _gokernel_gen_cl }\n"
)

// Program returns the source of a command that tries the kernels, less its tick function.
// The kernels of a pack share one OpenCL build, and a parameter picks among them.
func Program(packs [][]Kernel) string {
	var source, table strings.Builder
	source.WriteString(prelude + dynamicPrelude + storesPrelude)
	for i, pack := range packs {
		if pack[0].Everyday != nil {
			text, row := pack[0].wrap(i)
			source.WriteString(text)
			table.WriteString(row)
			continue
		}
		var calls []string
		params, launch := "", fmt.Sprint("Launch: launchPack", i)
		if slices.ContainsFunc(pack, func(k Kernel) bool { return k.Stores }) {
			params, launch = ", out []harvest", fmt.Sprintf("Results: sow, Launch: launchStoring(launchPack%d)", i)
		}
		for which, k := range pack {
			source.WriteString("\n" + k.Source)
			place := []string{"it.X(), 0, 0, it.Size().X, 1", "it.X(), it.Y(), 0, it.Size().X, it.Size().Y",
				"it.X(), it.Y(), it.Z(), it.Size().X, it.Size().Y"}[k.Dims-1]
			function, args := k.Name(), "in"
			if k.Grouped {
				place, function = "it", "nil"
			} else if k.Stores {
				function, args = "storing("+function+")", "in, out"
			}
			calls = append(calls, fmt.Sprintf("%s(%s, %s)", k.Name(), place, args))
			fmt.Fprintf(&table, "\t\t{Seed: %d, Dims: %d, Cells: %d, Linked: %t, Func: %s, %s, Symbol: \"k_pack%d\", Which: %d},\n",
				k.Seed, k.Dims, k.Cells, k.Linked, function, launch, i, which)
		}
		fmt.Fprintf(&source, "\n//gokernel:kernel\nfunc pack%d(it kernel.Item, which int, in trial.Input%s) {\n", i, params)
		if len(calls) == 1 {
			fmt.Fprintf(&source, "\t%s\n}\n", calls[0])
			continue
		}
		source.WriteString("\tswitch which {\n")
		for which, call := range calls {
			fmt.Fprintf(&source, "\tcase %d:\n\t\t%s\n", which, call)
		}
		source.WriteString("\t}\n}\n")
	}
	return fmt.Sprintf("%s\nfunc main() {\n\ttrial.Main(change, []trial.Kernel{\n%s\t})\n}\n", &source, &table)
}
