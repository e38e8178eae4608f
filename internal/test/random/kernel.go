// Package random writes seeded random kernels, as Go source for package trial to run beside Go.
//
// Every kernel is deterministic. An item writes only cells of its own, and a statement holds at most one operation
// that can panic, since Go leaves the order of two open. Floats are never converted out of range or left to fuse.
package random

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/gokernel/gokernel/internal/test/trial"
)

// A Kernel is one random function of an item's place, and of a trial.Input or its own parameters.
type Kernel struct {
	Seed       uint64
	Source     string
	Dims       int            // of the grids that it may run on
	Cells      int            // how many elements of Out each item owns
	Grouped    bool           // it takes a kernel.Item in place of its coordinates
	Linked     bool           // it reads Input.Host and package-level variables
	Stores     bool           // it also takes a harvest for each item, in which it stores pointers
	Constructs map[string]int // how often each occurs

	// For an everyday kernel, which is built alone:
	Everyday     *trial.Everyday // less its Bind
	Params       []Param
	Declarations string
	FastMath     bool
	Measured     bool // it asks its item for the sizes of the range
}

// Name returns the name of the kernel's function.
func (k Kernel) Name() string { return fmt.Sprint("random", k.Seed) }

// Language returns a kernel that mixes all of the language, over all types.
func Language(seed uint64) Kernel { return write(seed, (*writer).language) }

// Grid returns a kernel of loops over slices, like those that the guard, narrowing and fusion are made for.
func Grid(seed uint64) Kernel { return write(seed, (*writer).grid) }

// Linked returns a kernel of shared and cyclic host structures, package-level variables and calls that are inlined late.
func Linked(seed uint64) Kernel { return write(seed, (*writer).linked) }

// Group returns a kernel whose items cooperate through barriers and local memory.
func Group(seed uint64) Kernel { return write(seed, (*writer).group) }

// Forks returns a kernel of branches and loops around barriers.
func Forks(seed uint64) Kernel { return write(seed, (*writer).forks) }

// Idioms returns a kernel of small expressions, like those that a driver matches to single instructions.
func Idioms(seed uint64) Kernel { return write(seed, (*writer).idioms) }

func write(seed uint64, body func(*writer)) Kernel {
	w := &writer{Rand: rand.New(rand.NewPCG(seed, 1)), Kernel: Kernel{Seed: seed, Constructs: map[string]int{}}}
	w.indent++
	body(w)
	params := "x, y, z, w, h int, in trial.Input"
	if own, _ := w.signature(); w.Everyday != nil {
		params = "x, y, z, " + sizeParams + " int" + own
	} else if w.Grouped {
		params = "it kernel.Item, in trial.Input"
	} else if w.Stores {
		params += ", out []harvest"
	}
	w.Source = fmt.Sprintf("%sfunc %s(%s) {\n%s\n}\n", w.Declarations, w.Name(), params, strings.Join(w.lines, "\n"))
	return w.Kernel
}

type variable struct {
	name, typ string
	fixed     bool // never assigned, so that loops end
	inner     bool // declared in a loop or closure, so made anew for each iteration
}

type loop struct {
	header int // its line, where a label goes once one is needed
	label  string
}

type writer struct {
	*rand.Rand
	Kernel
	lines     []string
	indent    int
	names     int
	budget    int // statements left to write
	vars      []variable
	loops     []*loop
	inGoto    int // loops made of goto, which break cannot name
	inClosure bool
	ballasted bool // the inlining budget is spent
}

func (w *writer) line(format string, args ...any) {
	w.lines = append(w.lines, strings.Repeat("\t", w.indent)+fmt.Sprintf(format, args...))
}

func (w *writer) name(prefix string) string {
	w.names++
	return fmt.Sprint(prefix, w.names)
}

// declare writes a variable's declaration. Go refuses one that is not used, so it uses it.
func (w *writer) declare(typ, format string, args ...any) string {
	v := w.name("v")
	w.line("var %s %s = %s; _ = %[1]s", v, typ, fmt.Sprintf(format, args...))
	w.vars = append(w.vars, variable{name: v, typ: typ, inner: w.repeats()})
	return v
}

func (w *writer) repeats() bool { return len(w.loops)+w.inGoto > 0 || w.inClosure }

// find picks a variable in scope, favouring the young ones.
func (w *writer) find(ok func(variable) bool) (variable, bool) {
	found := slices.DeleteFunc(slices.Clone(w.vars), func(v variable) bool { return !ok(v) })
	if len(found) == 0 {
		return variable{}, false
	}
	return found[max(w.IntN(len(found)), w.IntN(len(found)))], true
}

// ofType picks a variable of a type that the kernel's opening lines declare one of.
func (w *writer) ofType(typ string) string {
	v, _ := w.find(func(v variable) bool { return v.typ == typ })
	return v.name
}

// scope indents what body writes, and forgets its variables.
func (w *writer) scope(body func()) {
	known := len(w.vars)
	w.indent++
	body()
	w.indent--
	w.vars = w.vars[:known]
}

// loop writes a loop whose header declares those variables.
func (w *writer) loop(header string, body func(), declared ...variable) {
	w.loops = append(w.loops, &loop{header: len(w.lines)})
	w.line("%s {", header)
	w.scope(func() {
		uses := "tick()"
		for _, v := range declared {
			v.fixed = true
			w.vars, uses = append(w.vars, v), uses+"; _ = "+v.name
		}
		w.line("%s", uses)
		body()
	})
	w.line("}")
	w.loops = w.loops[:len(w.loops)-1]
}

// leave writes a break or continue, of any loop around, under a condition.
func (w *writer) leave(condition string) {
	if len(w.loops) == 0 {
		return
	}
	l := pick(w, w.loops...)
	if l.label == "" {
		l.label = w.name("L")
		w.lines[l.header] = strings.Replace(w.lines[l.header], "for", l.label+": for", 1)
	}
	w.line("if %s { %s %s }", condition, pick(w, "break", "continue"), l.label)
}

// A choice is a construct, and how often to write it.
type choice struct {
	name   string
	weight int
	write  func()
}

func (w *writer) choose(choices ...choice) {
	total := 0
	for _, c := range choices {
		total += c.weight
	}
	n := w.IntN(total)
	for _, c := range choices {
		if n -= c.weight; n < 0 {
			w.Constructs[c.name]++
			c.write()
			return
		}
	}
}

// nested is the weight of a construct that holds statements: none once the kernel is deep or long.
func (w *writer) nested(weight int) int {
	if w.indent > 4 || w.budget <= 0 {
		return 0
	}
	return weight
}

func (w *writer) oneIn(n int) bool { return w.IntN(n) == 0 }

func pick[T any](w *writer, from ...T) T { return from[w.IntN(len(from))] }

// fill replaces words in a template.
func fill(template string, pairs ...string) string {
	return strings.NewReplacer(pairs...).Replace(template)
}
