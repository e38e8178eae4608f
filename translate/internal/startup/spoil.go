package startup

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/translate/internal/startup/eval"
)

// A spoiling is why a variable is not known after a unit has failed.
type spoiling struct {
	*Refusal
	by *unit
}

func (s spoiling) Unwrap() error { return s.Refusal }

// spoil marks the variables that a unit might yet have written, had it run to its end. Those are the ones that it may
// write at all, and that what is left of it either holds a pointer into or may write by itself.
func (p *pkg) spoil(u *unit, failure *eval.Failure) {
	whole, rest := p.mayRun(u.Instructions, nil), p.mayRun(failure.Rest, failure.Held)
	held := map[*eval.Object]bool{}
	for _, o := range failure.Held {
		if !held[o] && p.owns(o) {
			for _, part := range reachable(o, p.owns) {
				held[part] = true
			}
		}
	}
	for _, g := range slices.Concat(whole.variables, p.variables) {
		o := p.world.machine.Variable(g)
		if o == nil || o.Spoilt != nil || o.Sealed {
			continue
		}
		spoilt := slices.Contains(p.setters[g], u)
		if !spoilt && !p.isInert(g) {
			found := p.watch(g, whole.has, false)
			holds := slices.ContainsFunc(found.objects, func(o *eval.Object) bool { return held[o] && writable(o) })
			spoilt = found.writer != nil && (holds || p.watch(g, rest.has, false).writer != nil)
			if p.unfinished[g] = append(p.unfinished[g], rest); holds {
				p.unfinished[g] = append(p.unfinished[g], whole)
			}
		}
		if spoilt {
			o.Spoilt = spoiling{failed(g, "the code that sets", failure), u}
		}
	}
}

// mayRun returns the code that some instructions lead to, with the functions and methods that their variables and those
// objects hold.
func (p *pkg) mayRun(instructions []ssa.Instruction, objects []*eval.Object) *leads {
	code := new(leads)
	var add func(o *eval.Object)
	add = func(o *eval.Object) {
		if o == nil || !code.first(o) {
			return
		}
		if o.Func != nil {
			p.addFunction(code, o.Func)
		} else if o.Kind == eval.Tag {
			p.addMethods(code, o.Type)
		}
		if p.owns(o) {
			for _, part := range o.Parts() {
				add(part)
			}
		}
	}
	for _, o := range objects {
		add(o)
	}
	for _, instr := range instructions {
		code.first(instr)
	}
	p.follow(code, instructions)
	p.complete(code)
	for done := 0; done < len(code.variables); p.complete(code) {
		for _, g := range code.variables[done:] {
			add(p.world.machine.Variable(g))
			done++
		}
	}
	return code
}

// has reports whether instr is part of the code.
func (l *leads) has(instr ssa.Instruction) bool { return l.seen[instr] || l.seen[instr.Parent()] }
