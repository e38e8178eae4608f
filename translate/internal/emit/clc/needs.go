package clc

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/mapping"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

// This file records which lines need what not every device has, and what to write in their place.

func (p *printer) need(n format.Need) {
	if !slices.Contains(p.Needs, n) {
		p.Needs = append(p.Needs, n)
	}
}

// at places a use on the user's line that leads to v.
func (p *printer) at(v *ir.Value, u format.Use) format.Use {
	p.need(u.Need)
	for pos := v.Pos; pos != nil && u.Lines == nil; pos = pos.Caller {
		if pos.User.IsValid() {
			file, line := p.Place(pos.User)
			u.File, u.Lines = file, []int{line}
		}
	}
	return u
}

func (p *printer) noteHardware(v *ir.Value, u format.Use) {
	p.v.Hardware = append(p.v.Hardware, p.at(v, u))
}

func (p *printer) noteSoftware(v *ir.Value, n format.Need) {
	u := format.Use{Need: n}
	switch n {
	case format.Float64:
		u.Instead = p.singleForm(v)
	case format.ExactDivision:
		u.Instead = "fastmath"
	case format.Atomics64:
		u.Instead = "32 bits"
	}
	p.software = append(p.software, p.at(v, u))
}

// The advice for a line is the most exact that any of its operations has. These are the vaguest, in order.
var vague = []string{"float32", "float32, or fastmath"}

// singleForm returns what to write in place of an operation on float64s.
func (p *printer) singleForm(v *ir.Value) string {
	called := "" // from the user's line
	if f, ok := v.Aux.(*ir.Function); ok {
		called = "math." + f.Name
	}
	for pos := v.Pos; pos != nil && pos.At != pos.User; pos = pos.Caller {
		called = cmp.Or(pos.Func, called)
	}
	pkg, name, _ := strings.Cut(called, ".")
	_, generic := mapping.Generic(name)
	switch {
	case (generic || name == "Abs") && (pkg == "math" || pkg == "kernel" || pkg == "standin"):
		return "kernel." + name + " on float32"
	case called == "math.Max" || called == "math.Min":
		return strings.ToLower(name) + " on float32"
	case pkg == "rand" && strings.HasSuffix(name, ".Float64"):
		return "Rand.Float32 of math/rand/v2"
	case v.Op == ir.Convert && v.Args[0].Type == ir.F32 && !p.FastMath:
		return vague[1]
	}
	return vague[0]
}

// finishNeeds completes the records. The last variant's lines stand for all, since it is the plainest.
func (p *printer) finishNeeds() {
	p.v.Quiet, p.faults = p.carries && !p.faults, p.faults || p.carries
	p.v.Hardware = joined(p.v.Hardware)
	rank := func(u format.Use) uint { return uint(slices.Index(vague, u.Instead)) }
	type line struct {
		need   format.Need
		file   string
		number int
	}
	best := map[line]uint{}
	placed := slices.DeleteFunc(p.software, func(u format.Use) bool { return u.Lines == nil })
	for _, u := range placed {
		best[line{u.Need, u.File, u.Lines[0]}] = max(best[line{u.Need, u.File, u.Lines[0]}], rank(u))
	}
	p.Software = joined(slices.DeleteFunc(placed, func(u format.Use) bool { return rank(u) < best[line{u.Need, u.File, u.Lines[0]}] }))
	for _, n := range p.Needs {
		if !p.InSoftware(n) {
			p.Software = append(p.Software, format.Use{Need: n})
		}
	}
}

// joined makes one use of those that differ only in their lines.
func joined(uses []format.Use) (list []format.Use) {
	for _, u := range uses {
		i := slices.IndexFunc(list, func(w format.Use) bool {
			return w.Need == u.Need && w.File == u.File && w.What == u.What && w.Instead == u.Instead
		})
		if i < 0 {
			list = append(list, u)
		} else {
			list[i].Lines = slices.Compact(slices.Sorted(slices.Values(append(list[i].Lines, u.Lines...))))
		}
	}
	slices.SortStableFunc(list, func(a, b format.Use) int {
		return cmp.Or(cmp.Compare(a.File, b.File), slices.Compare(a.Lines, b.Lines))
	})
	return list
}
