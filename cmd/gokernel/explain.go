package main

import (
	"cmp"
	"context"
	"fmt"
	"go/token"
	"strings"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/translate"
)

func explain(ctx context.Context, c *call) error {
	return eachPackage(ctx, c, func(r *report, p *translate.Package) {
		for _, k := range p.Kernels {
			explainKernel(r, k)
		}
	})
}

func explainKernel(r *report, k translate.Kernel) {
	row := func(label string, items ...string) {
		fmt.Fprintf(r.stdout, "\t%-10s%s\n", label, cmp.Or(strings.Join(items, ", "), "nothing"))
	}
	fmt.Fprintf(r.stdout, "%s: kernel %s, launched by %s\n", translate.Place(k.Pos, r.dir), k.Name, k.Launcher)
	row("reads", k.Reads...)
	row("writes", k.Writes...)
	if k.Variables != nil {
		row("copies", k.Variables...)
	}
	if k.Expected != nil {
		row("expects", k.Expected...)
	}
	if k.Barriers {
		k.Needs = append(k.Needs, "barriers")
	}
	row("needs", k.Needs...)
	for _, u := range k.Hardware {
		fmt.Fprintf(r.stdout, "\t\t%s\n", describeUse(u, r.dir))
	}
	for _, u := range k.Software {
		row("software", describeUse(u, r.dir))
	}
	again := false // the guarded variants end with the fast one, and may then come once more
	for _, v := range k.Variants {
		list := conditions(v)
		if again && v.Guarded {
			list = append(list, "checks indexes that are bytes, for tables of under 256 entries")
		}
		row("variant", v.Name+": "+strings.Join(list, "; "))
		again = again || v.Name == "fast"
	}
	row("checks", fmt.Sprintf("%d proved, %d kept", k.Proved, len(k.Checks)))
	for _, check := range k.Checks {
		fmt.Fprintf(r.stdout, "\t\t%s: %s: %s\n", translate.Place(check.Pos, r.dir), check.What, check.Why)
	}
	for _, o := range k.Obstacles {
		row("slower", translate.Place(o.Pos, r.dir)+": "+o.Why)
	}
	fmt.Fprintln(r.stdout)
}

func describeUse(u translate.Use, dir string) string {
	file := strings.TrimSuffix(translate.Place(token.Position{Filename: u.File}, dir), ":0:1")
	return format.Use{Need: format.Need(u.Need), Lines: u.Lines, What: u.What, Instead: u.Instead}.Describe(file)
}

// schedules says what the teams of each variant do.
var schedules = map[string]string{
	"tensor":   "multiply on tensor cores, where there are any",
	"tiled":    "share the operands of a loop",
	"spread":   "share the long loops of a few items",
	"split":    "share each item's row",
	"staged":   "move their items' rows together",
	"combined": "combine their atomic operations",
	"packed":   "move their items' records together",
}

func conditions(v translate.Variant) []string {
	list := []string{"for any launch"}
	if v.Guarded {
		list[0] = "when the launch guard holds"
	}
	if v.Disjoint {
		list[0] += " and written memory overlaps no other"
	}
	if v.Only != "" {
		list = append(list, "only on a "+strings.ToUpper(v.Only))
	}
	if v.ItemsPerThread > 1 {
		list = append(list, fmt.Sprintf("%d items per thread", v.ItemsPerThread))
	}
	if v.Team > 0 {
		list = append(list, fmt.Sprintf("teams of %d threads %s", v.Team, schedules[v.Name]))
	}
	if v.Local > 0 {
		list = append(list, fmt.Sprintf("%d bytes per group", v.Local))
	}
	if v.Private > 0 {
		list = append(list, fmt.Sprintf("%d bytes per thread", v.Private))
	}
	return list
}
