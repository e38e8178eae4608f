package corpus

import (
	"errors"
	"image"
	"io"
	"os"
	"time"

	"corpus/other"
)

// What the host builds: interfaces, functions and maps.

type solid interface{ extent() int }

type (
	disc     struct{ r int8 }
	slab     struct{ w, h int }
	dot      struct{}
	numbered int32
	caption  string
	behind   struct{ p *int } // an interface holds it in its word
	census   map[string]int
	formula  func(int) int
	mural    struct{ cells [100]int }
	heap     []solid
	framed   struct {
		solid
		margin int
	}
	onDisk struct{ name string }
)

func (d disc) extent() int     { return 3 * int(d.r) * int(d.r) }
func (dot) extent() int        { return 1 }
func (n numbered) extent() int { return int(n) }
func (c caption) extent() int  { return int(digest(string(c))) }
func (b behind) extent() int   { return *b.p }
func (t census) extent() int   { return t["area"] + len(t) }
func (f formula) extent() int  { return f(7) }
func (m mural) extent() int    { return m.cells[m.cells[0]] }
func (d onDisk) extent() int   { return len(os.Getenv(d.name)) }

func (s *slab) extent() int {
	if s == nil {
		return -1
	}
	return s.w * s.h
}

func (h heap) extent() (sum int) {
	for _, f := range h {
		sum = 3*sum + f.extent()
	}
	return sum
}

//gokernel:foreach
func measureSolid(f, usual solid) int {
	if s, ok := f.(*slab); ok && s != nil && f == usual {
		return -2
	}
	return f.extent()
}

type grower interface{ grow(by int) int }

func (s *slab) grow(by int) int { s.w += by; return s.w }
func (d disc) grow(by int) int  { d.r += int8(by); return int(d.r) }
func (m mural) grow(by int) int { return m.cells[by] }

//gokernel:foreach
func growSolid(g grower, by int) int { return g.grow(by) }

//gokernel:foreach
func pixelOf(p image.Point, picture image.Image) uint64 {
	r, g, b, a := picture.At(p.X, p.Y).RGBA()
	return mix(uint64(r), uint64(g), uint64(b), uint64(a), uint64(picture.Bounds().Dx()))
}

//gokernel:foreach with=*corpus/other.Unsung,uint16,corpus/other.Halve
func inspectAny(x any, key string, f func(int) int) int {
	if object, ok := x.(map[string]any); ok {
		x = object[key]
	}
	if list, ok := x.([]any); ok && len(list) > 0 {
		x = list[len(list)-1]
	}
	switch x := x.(type) {
	case nil:
		return -1
	case float64:
		return f(int(x))
	case string:
		return len(x)
	case [2]int:
		return x[1]
	case interface{ Rank() int }:
		return x.Rank()
	}
	return int(bit(x == true) + 2*bit(x == int8(4)))
}

func tripled(x int) int { return 3 * x }
func negated(x int) int { return -x }

// Its first instruction is another function's.
func tripledPlusOne(x int) int { return tripled(x) + 1 }

func fromEnvironment(x int) int { return x + len(os.Getenv("HOME")) }

type stage struct {
	apply func(int) int
	times int
}

//gokernel:foreach
func applyStages(x int, stages []stage) int {
	for _, s := range stages {
		for i := 0; i < s.times && s.apply != nil; i++ {
			x = s.apply(x)
		}
	}
	return x
}

var errSpent = errors.New("spent")

type lateError struct{ cause error }

func (e *lateError) Error() string { return "late" }
func (e *lateError) Unwrap() error { return e.cause }

//gokernel:foreach
func classifyError(err error) int {
	if late, ok := err.(*lateError); ok {
		err = late.Unwrap()
	}
	switch err {
	case nil:
		return 0
	case errSpent:
		return 1
	case io.EOF:
		return 2
	}
	return 3
}

type berth struct {
	deck string
	_    int
	at   [2]float32
	open bool
}

type ledger struct {
	byName   map[string][]int
	byBerth  map[berth]*slab
	byAny    map[any]int
	bySlab   map[*slab]int8
	nested   []map[uint8]map[complex128]struct{}
	children map[int]*ledger
	slabs    []*slab
}

//gokernel:foreach
func consultLedger(i int, names []string, l *ledger) uint64 {
	for l.children[i%3] != nil {
		l = l.children[i%3]
	}
	name := names[i%len(names)]
	list, ok := l.byName[name]
	sum := mix(uint64(len(list)), bit(ok), uint64(len(l.byName)))
	if s := l.byBerth[berth{deck: name, at: [2]float32{-float32(i % 2), 1}, open: i%4 < 2}]; s != nil {
		sum += uint64(s.h)
	}
	s := l.slabs[i%len(l.slabs)]
	sum = mix(sum, uint64(l.byAny[i]), uint64(l.byAny[name]), uint64(l.byAny[disc{int8(i)}]), uint64(l.byAny[nil]), uint64(l.byAny[s]), uint64(l.bySlab[s]))
	for _, m := range l.nested {
		for key, set := range m {
			_, ok := set[complex(float64(i), 1)]
			sum += uint64(key) * (1 + bit(ok))
		}
	}
	return sum
}

// What a map's values lead to is not a part of the map.
//
//gokernel:foreach
func stampRows(key int, rows map[int][]int) bool {
	row := rows[key]
	for i := range row {
		row[i] += key
	}
	return row != nil
}

var (
	currentSolids []solid
	currentStep   = tripled
	currentRates  = map[string]int{"a": 1}
)

// No launch could bring these, so they are built in.
var literalSteps = map[string]func(int8) int8{"next": func(x int8) int8 { return x + 1 }, "same": func(x int8) int8 { return x }}

func useStep(f func(int) int) { currentStep = f }

//gokernel:foreach
func readCurrent(i int) int {
	if d, ok := currentSolids[i].(disc); ok {
		return currentStep(int(literalSteps["next"](d.r))) + currentRates["a"]
	}
	return other.Halve(len(currentRates))
}

//gokernel:foreach
func readClock(t time.Time, zone *time.Location) uint64 {
	there := t.In(zone)
	if zone == time.Local {
		there = t.Local()
	}
	name, offset := there.Zone()
	return mix(digest(name), uint64(offset), bit(t.Location() == time.Local), bit(there == t.UTC()), digest(t.Location().String()))
}
