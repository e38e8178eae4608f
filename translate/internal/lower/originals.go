package lower

import (
	"cmp"
	"go/types"
	"maps"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/startup"
	"github.com/gokernel/gokernel/translate/internal/startup/eval"
)

// A pointer to a constant must reach the host as the pointer that Go has, or errors.Is would miss a sentinel. The
// runtime finds that from a variable which the launcher names, and whose value each launch checks.

// A route is the way to a piece of memory: from another, or else as a variable.
type route struct {
	format.Original
	from     *route
	variable *types.Var
	number   int // 1 + its place in the list
}

// Originals returns the host's memory behind those of the constants that have a number, as far as a launcher can
// reach it. The variables that this takes are assumed from here on.
func (l *Lowering) Originals(numbers map[*ir.Object]int) (list []format.Original) {
	var add func(r *route) int
	add = func(r *route) int {
		if r.number > 0 {
			return r.number - 1
		}
		if r.from != nil {
			r.From = add(r.from)
		} else {
			if !slices.Contains(l.constants.assumed, r.variable) {
				l.constants.assumed = append(l.constants.assumed, r.variable)
			}
			r.Variable = 1 + slices.Index(l.constants.assumed, r.variable)
		}
		list = append(list, r.Original)
		r.number = len(list)
		return r.number - 1
	}
	pieces, routes := l.findRoutes()
	for _, o := range pieces {
		if at := l.constants.places[o]; numbers[at.object] > 0 && o.Kind == eval.Memory && o.Size > 0 {
			own := &list[add(routes[o])]
			own.Ref, own.Offset, own.Size = numbers[at.object], at.offset, o.Size
		}
	}
	return list
}

// findRoutes searches breadth first, from the variables that are built in and those that hold their sentinels.
func (l *Lowering) findRoutes() (pieces []*eval.Object, routes map[*eval.Object]*route) {
	routes = map[*eval.Object]*route{}
	starts := slices.Collect(maps.Keys(l.constants.objects))
	for _, host := range l.constants.originals {
		if host.holder != nil {
			starts = append(starts, host.holder)
		}
	}
	slices.SortFunc(starts, func(a, b *ssa.Global) int { return cmp.Compare(a.String(), b.String()) })
	for _, g := range slices.Compact(starts) {
		var value *startup.Value
		if l.named(g) != nil {
			value, _ = l.config.Startup.Value(g, g.Pkg.Pkg == l.config.Package)
		}
		if value != nil && value.Steady && !value.Late {
			pieces, routes[value.Object] = append(pieces, value.Object), &route{variable: l.named(g)}
		}
	}
	for i := 0; i < len(pieces); i++ {
		for word, w := range pieces[i].Words {
			if w.To != nil && routes[w.To] == nil && (w.To.Kind == eval.Memory || w.To.Kind == eval.Box) && int64(w.N) < w.To.Size {
				pieces = append(pieces, w.To)
				routes[w.To] = &route{Original: format.Original{At: 8 * int64(word), Back: int64(w.N)}, from: routes[pieces[i]]}
			}
		}
	}
	return pieces, routes
}
