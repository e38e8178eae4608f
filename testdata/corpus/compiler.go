package corpus

import (
	"math"

	"github.com/gokernel/gokernel/kernel"
)

// In each case here, go/ssa's reading of the source is not enough: Go's compiler has the last word.
//
//gokernel:kernel
func asCompiled(it kernel.Item, name string, a, b, out []uint64) {
	out[it.X()] = compiledCase(name, a[it.X()], b[it.X()])
}

func compiledCase(name string, a, b uint64) uint64 {
	switch name {
	case "unevaluatedOperands":
		return unevaluatedOperands(a)
	case "evaluatedOperands":
		return evaluatedOperands(a, b)
	case "boundLate":
		return mix(boundLate(&gauge{a}, b), boundLate(dial{&gauge{a}}, b), boundLate[adjustable](&gauge{a}, b), deferredLate(&gauge{a}, b))
	case "boundToNil":
		return boundToNil(a, b)
	case "besideLogic":
		return besideLogic(a, b)
	case "convertedFirst":
		return convertedFirst(a)
	case "complexQuotient":
		parts := [...]float64{1, math.Inf(1), math.Inf(-1), math.NaN(), math.Copysign(math.NaN(), -1)}
		q := complex(parts[a%5], parts[a/5%5]) / complex(parts[b%5], parts[b/5%5])
		return mix(word(real(q)), word(imag(q)))
	case "yieldsLate":
		return yieldsLate(a, b)
	case "keptCounters":
		return keptCounters(a, b)
	case "assignedCounters":
		return assignedCounters(a, b)
	case "bothOutOfRange":
		return bothOutOfRange(a, b)
	case "testedStack":
		return testedStack(a%100, b)
	}
	panic(noSuchCase)
}

func unevaluatedOperands(a uint64) (r uint64) {
	var p *[3]int
	var q *struct {
		array   [4]int
		pointer *[2]int
	}
	rows := [][3]int{{1, 2, 3}}[:a%2]
	for i := range *p {
		r += uint64(i)
	}
	for i := range q.array {
		r = r*3 + uint64(i)
	}
	for range q.pointer {
		r++
	}
	for i := range rows[uint8(len(p))] {
		r = r*5 + uint64(i)
	}
	return r + uint64(len(*p)+cap(q.array)+len(rows[0])) + indexesOf(p)
}

func indexesOf[T any](p *[3]T) (r uint64) {
	for i := range *p {
		r += uint64(i)
	}
	return r
}

func evaluatedOperands(a, b uint64) (r uint64) {
	rows := [][3]int{{1, 2, 3}}[:a%2]
	first := func() int { r += 10; return 0 }
	switch b % 3 {
	case 0:
		for range rows[first()] {
			r++
		}
	case 1:
		for i, _ := range rows[0] {
			r += uint64(i)
		}
	default:
		return uint64(len(rows[first()]))
	}
	return r
}

type adjustable interface {
	reading() uint64
	adjust(uint64)
}

type gauge struct{ level uint64 }

type dial struct{ *gauge }

func (g gauge) reading() uint64   { return g.level }
func (g gauge) report(to *uint64) { *to = g.level }
func (g *gauge) adjust(to uint64) { g.level = to }

func boundLate[P adjustable](p P, to uint64) uint64 {
	read := p.reading
	p.adjust(to)
	return read()
}

func deferredLate[P interface {
	adjustable
	report(*uint64)
}](p P, to uint64) (r uint64) {
	defer p.report(&r)
	p.adjust(to)
	return 0
}

func readerOf[P adjustable](p P) func() uint64 { return p.reading }

func boundToNil(a, b uint64) uint64 {
	_ = readerOf[*gauge](nil)
	var i adjustable
	if a&1 == 0 {
		i = &gauge{b}
	}
	if b&1 == 0 {
		read := i.reading
		return read()
	}
	return readerOf(i)()
}

func raise(p *uint64) uint64 {
	*p += 7
	return *p
}

func besideLogic(a, b uint64) uint64 {
	x, big := a, b > 3
	sum := x + bit(big && raise(&x) > 9)
	first, _, last := x, a > 2 && big, raise(&x)
	nested := x ^ bit(big && (x&1 == 0 || raise(&x) > 20)) ^ bit(a > 5 || x+bit(big && raise(&x) > 0) > 30)<<1
	list := []uint64{x, bit(big || raise(&x) > 0), x}
	earlier := x
	later := big && raise(&x) > 0
	both := func() (uint64, bool) { return x, big && raise(&x) > 0 }
	returned, _ := both()
	return mix(sum, first, last, nested, list[0], list[1], list[2], earlier, bit(later), returned)
}

func convertedFirst(a uint64) uint64 {
	s := "ab"
	change := func() int { s = "xyz"[:a%4]; return 0 }
	bytes, runes, n := []byte(s), []rune(s), change()
	return mix(digest(bytes), uint64(len(runes)+n))
}

func yieldsLate(a, b uint64) (r uint64) {
	var kept func(uint64) bool
	for v := range func(yield func(uint64) bool) { kept = yield; yield(a) } {
		if r += v; v&1 == 1 {
			break
		}
	}
	if b&1 == 1 {
		kept(1)
	}
	return r
}

func keptCounters(a, b uint64) uint64 {
	var closures [4]func() int
	for i := 0; i < 4; i++ {
		closures[i] = func() int { return i }
	}
	var pointers [4]*uint64
	for i, j := uint64(0), a; i < 4; i, j = i+1, j+3 {
		pointers[i] = &i
		if b&1 == 1 {
			pointers[i] = &j
		}
	}
	return mix(uint64(closures[a%4]()), *pointers[b%4])
}

// The second variable of each loop is assigned in the body, once through another pointer.
func assignedCounters(a, b uint64) (r uint64) {
	var pointers [4]*uint64
	for i, j := 0, a; i < 4; i, j = i+1, j+1 {
		pointers[i] = &j
		raise(pointers[min(i, int(b%4))])
		r = r*3 + j
	}
	var last *uint64
	for i, j := 0, b; i < 4; i, j = i+1, j+1 {
		j *= 3
		r, last = r*5+j+bit(last == &j), &j
	}
	return r + *pointers[a%4]
}

// This is the stack of docs/language.md.
func testedStack(nodes, at uint64) uint64 {
	stack := make([]int32, 0, 64)
	for node := range nodes ^ at>>60<<60 {
		if len(stack) >= 64 {
			panic("too deep")
		}
		stack = append(stack, int32(node))
	}
	return uint64(stack[at%4])
}

// Where both sides of a compound assignment fault, it is the left one's fault that counts.
func bothOutOfRange(a, b uint64) uint64 {
	left, right := []uint64{1, 2, 3}, []uint64{4, 5, 6, 7, 8}
	left[a%4] -= right[b%6] * 3
	left[left[b%3]%5] /= right[a%7] - 4
	return mix(left...)
}
