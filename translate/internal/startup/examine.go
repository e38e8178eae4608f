package startup

import (
	"errors"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"
	"sync"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/translate/internal/layout"
	"github.com/gokernel/gokernel/translate/internal/startup/eval"
)

// examine fills in what is known of a variable of this package.
func (p *pkg) examine(q question, f *finding) *Refusal {
	g, w := q.g, p.world
	units, refusal := p.prepare(g)
	if refusal != nil {
		return refusal
	}
	for _, u := range units {
		f.records = append(f.records, u.record)
	}
	if refusal := p.spoilt(q); refusal != nil {
		return refusal
	}
	fillers, refusal := p.fill(g, f)
	if refusal != nil {
		return refusal
	}
	f.objects = reachable(w.machine.Variable(g), p.owns)
	for _, o := range f.objects {
		for _, part := range o.Parts() {
			if part.Global != nil && (!p.owns(part) || w.frozen(g)) {
				f.needs = append(f.needs, part.Global)
			}
		}
	}
	late := slices.ContainsFunc(f.objects, w.filledLate)
	if f.late = late && len(fillers) > 0; f.late && len(fillers) > 1 && !w.standard(p.Package) {
		return unknowable(g, "more than one sync.Once fills {it}, in either order")
	}
	if refusal := p.spoilt(q); refusal != nil {
		return refusal
	}
	f.steady = len(fillers) == 0 && !slices.ContainsFunc(f.objects, holdsSync)
	if q.own && f.steady && !p.declared(g, f.objects) {
		if f.steady = false; !w.frozen(g) {
			return changing(g, "other code may change {it} while the package is initialised")
		}
	}
	refusal = p.unchanged(q, f, false)
	if f.unproven = refusal != nil || p.spoilt(question{g: g}) != nil; refusal != nil && q.own && f.steady && checkable(f.objects) {
		return p.unchanged(q, f, true)
	}
	if refusal != nil {
		f.expectation, f.escapes = sync.OnceValue(func() *Expectation { return p.expect(g, f) }), true
	}
	return refusal
}

// spoilt refuses a variable that a failed unit may have written. A launcher notes the variables of its own package before
// the init functions run, so its check sees what those do.
func (p *pkg) spoilt(q question) *Refusal {
	objects := reachable(p.world.machine.Variable(q.g), p.owns)
	for _, o := range objects {
		if s, ok := errors.AsType[spoiling](o.Spoilt); ok && (!q.own || !s.by.callsInit() || !checkable(objects)) {
			return s.Refusal
		} else if o.Global != nil && p.hidden(o.Global) != nil {
			return p.hidden(o.Global)
		}
	}
	return nil
}

// checkable reports whether a launch's check would see any change to the objects.
func checkable(objects []*eval.Object) bool {
	return !slices.ContainsFunc(objects, func(o *eval.Object) bool { return o.Kind > eval.Box || holdsSync(o) })
}

// holdsSync reports whether the host's copy of o changes in ways that mean nothing to a kernel.
func holdsSync(o *eval.Object) bool {
	return o.Kind == eval.Memory && includes(o.Type, func(t types.Type) bool {
		return slices.ContainsFunc([]string{"Once", "Pool", "Mutex", "RWMutex"}, func(name string) bool { return isType(t, "sync", name) })
	})
}

// declared reports whether the objects were as they are now when g's own declaration had run.
func (p *pkg) declared(g *ssa.Global, objects []*eval.Object) bool {
	last := -1
	for _, u := range p.setters[g] {
		last = u.Index
	}
	return !slices.ContainsFunc(objects, func(o *eval.Object) bool {
		u := p.world.units[o.Written]
		return u != nil && u.Index > last
	})
}

// fill runs each once that may write g, or let a pointer to it out. It returns those among them that lie outside g.
func (p *pkg) fill(g *ssa.Global, f *finding) (fillers []eval.Word, _ *Refusal) {
	var done []eval.Word
	for more := !p.isInert(g); more; {
		inner, outer := p.oncesOf(g)
		more = false
		for i, o := range slices.Concat(inner, outer) {
			firing, refusal := p.fire(g, o)
			if refusal != nil {
				return nil, refusal
			}
			if slices.Contains(done, o.place()) {
				continue
			}
			done, more, f.records = append(done, o.place()), true, append(f.records, firing.record)
			f.needs = append(f.needs, slices.SortedFunc(maps.Keys(firing.record.Variables), byName)...)
			if i >= len(inner) {
				fillers = append(fillers, o.place())
			} else {
				f.fills = true
			}
		}
	}
	return fillers, nil
}

// oncesOf returns the onces in g's memory, and the others that may write there.
func (p *pkg) oncesOf(g *ssa.Global) (inner, outer []once) {
	s := schedule{p, map[*ssa.Function]timing{}}
	var others []once
	later := p.watch(g, func(use ssa.Instruction) bool {
		t := s.of(use.Parent())
		if !t.later {
			others = append(others, t.onces...)
		}
		return t.later
	}, false)
	for _, o := range later.objects {
		if o.Kind == eval.Memo {
			inner = append(inner, once{memo: o})
		}
	}
	inner = append(inner, later.onces...)
	tried := map[eval.Word]bool{}
	for _, o := range others {
		if tried[o.place()] {
			continue
		}
		tried[o.place()] = true
		within := p.watch(g, func(use ssa.Instruction) bool {
			t := s.of(use.Parent())
			return !t.later && slices.ContainsFunc(t.onces, func(other once) bool { return other.place() == o.place() })
		}, false)
		if inner = append(inner, within.onces...); within.writer != nil && within.writer != later.writer {
			outer = append(outer, o)
		}
	}
	return inner, outer
}

// unchanged searches the code that can run later for a write. With checked, a launch will see any change, so only a
// certain one counts.
func (p *pkg) unchanged(q question, f *finding, checked bool) *Refusal {
	g, w := q.g, p.world
	if !w.frozen(g) && !checked && p.exposed(g) {
		// A launch sees an assignment to the variable, and nobody else can reach what its functions capture.
		if !q.own || !f.steady || checkable(f.objects) || slices.ContainsFunc(f.objects, func(o *eval.Object) bool { return o.Kind == eval.Map }) {
			return changing(g, "other packages may change {it}")
		}
	}
	if !w.frozen(g) && !checked && slices.ContainsFunc(f.objects, holdsComputedString) && p.stringWriter() != nil {
		return changing(g, "%s writes to a string's bytes, and so may change {it}", eval.Name(p.stringWriter()))
	}
	if p.isInert(g) {
		return nil
	}
	s := schedule{p, map[*ssa.Function]timing{}}
	result := p.watch(g, func(use ssa.Instruction) bool {
		return s.of(use.Parent()).later || checked && strings.HasPrefix(outermost(use.Parent()).Name(), "init#") ||
			slices.ContainsFunc(p.unfinished[g], func(code *leads) bool { return code.has(use) })
	}, checked)
	f.escapes = result.escapes || w.frozen(g)
	switch {
	case w.frozen(g):
	case result.writer != nil && result.certain:
		refusal := changing(g, "%s may change {it}", eval.Name(result.writer))
		refusal.Writer, _ = result.writer.Object().(*types.Func)
		return refusal
	case result.writer != nil:
		return changing(g, "%s passes its address on, to code that may change {it}", eval.Name(result.writer))
	case result.alias != nil && !checked:
		return changing(g, "other packages may change {it}, through %s", Name(result.alias))
	}
	return nil
}

// exposed reports whether packages that are out of sight may assign to g. The standard library's variables and error
// sentinels are trusted.
func (p *pkg) exposed(g *ssa.Global) bool {
	return token.IsExported(g.Name()) && p.Pkg.Name() != "main" && !p.world.standard(p.Package) &&
		!types.Identical(layout.Element(g.Type()), errorType) && p.importedUses(g) == nil
}

// importedUses returns other packages' uses of g, which are all that there can be, or else nil.
func (p *pkg) importedUses(g *ssa.Global) []ssa.Instruction {
	uses, known := p.imported[g]
	if v, _ := g.Object().(*types.Var); !known && v != nil && v.Exported() {
		if users, all := p.world.config.Users(v); all {
			uses = []ssa.Instruction{}
			for _, user := range users {
				uses = append(uses, p.world.pkg(p.Prog.Package(user)).uses[g]...)
			}
		}
		p.imported[g] = uses
	}
	return uses
}

// usesOf returns the uses of g that are in sight.
func (p *pkg) usesOf(g *ssa.Global) []ssa.Instruction {
	return slices.Concat(p.uses[g], p.importedUses(g))
}
