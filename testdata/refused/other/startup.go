package other

import (
	"os"
	"runtime"
	"sync"
	"time"

	"refused/other/internal/settings"
)

var (
	workers = runtime.NumCPU() * 2
	started = time.Now().Second()
	derived = settings.Scale + 1
	last    int
	patched = []int{1, 2}
)

func init() {
	for key := range map[int]bool{1: true, 2: true} {
		last = key
	}
}

func init() {
	if view := patched[1:]; os.Getenv("PATCH") != "" {
		view[0] = 3
	}
}

// These read what depends on the host.

func Workers() int { return workers }
func Started() int { return started }
func Derived() int { return derived }
func Last() int    { return last }
func Patched() int { return patched[1] }

// Doubler is a function literal, which no launch can bring, in a variable that any package can change.
var Doubler = struct{ Apply func(int) int }{func(x int) int { return 2 * x }}

// Registry lets out the map that holds a variable's cell.
func Registry() map[string]*Cell { return registry }

type counter struct{ n int }

func (c *counter) bump() { c.n++ }

var (
	aliased [4]int
	view    = aliased[1:]

	lent [4]int

	captured    = new(int)
	SetCaptured = func(p *int) func(int) { return func(to int) { *p = to } }(captured)

	returned Cell

	boxed  = &counter{}
	bumper = []interface{ bump() }{boxed}

	hooked int
	hooks  []func()
)

func init() { hooks = append(hooks, func() { hooked++ }) }

// A Loan holds a pointer to a table.
type Loan struct{ table []int }

func getReturned() *Cell { return &returned }

// These write the variables above, each in a way of its own.

func SetView(to int)     { view[0] = to }
func Lend(to *Loan)      { to.table = lent[:] }
func (l Loan) Set(v int) { copy(l.table, []int{v}) }
func SetReturned(to int) { getReturned().Value = to }
func Bump()              { bumper[0].bump() }
func RunHooks()          { hooks[0]() }

// These read them.

func Aliased() int  { return aliased[1] }
func Lent() int     { return lent[0] }
func Captured() int { return *captured }
func Returned() int { return returned.Value }
func Boxed() int    { return boxed.n }
func Hooked() int   { return hooked }

var (
	fillOnce, sizedOnce sync.Once
	unfilled            int
)

// Fill must be called before Unfilled.
func Fill() { fillOnce.Do(func() { unfilled = 5 }) }

// Unfilled reads what Fill sets.
func Unfilled() int { return unfilled }

// Sized returns n to its first caller alone.
func Sized(n int) (first int) {
	sizedOnce.Do(func() { first = n })
	return first
}

var unwound int

func init() {
	for key := range map[int]bool{1: true, 2: true} {
		defer func() { unwound = key }()
	}
}

func Unwound() int { return unwound }

var enrolled [2]bool

func Enrol(i int)         { enrolled[i] = true }
func Enrolled(i int) bool { return enrolled[i] }
