// Package computed has variables that no launcher can name, and that are computed when the program starts.
package computed

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"math/bits"
	"os"
	"sort"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
)

// These depend on the host, and must not keep the others from being known.
var (
	home    = os.Getenv("HOME")
	started = make(chan bool)
)

func init() { go func() { close(started) }() }

// Home waits until the package has started.
func Home() string {
	<-started
	return home + strconv.FormatBool(verbose)
}

var (
	infinity = math.Inf(1)
	root     = math.Sqrt(2) + math.Floor(-2.5) + real(complex(1, 2)*complex(3, 4)/complex(0.5, -7))
	narrow   = float32(root) / 3
	either   = root > 0 || len(words) > 3 && narrow < 0
	counter  int
	late     = counter + count() // Go's compiler reads the counter last
	words    = strings.Fields(strings.ToUpper("größe zwei drei ") + strconv.Itoa(-41) + fmt.Sprintf(" %04x|%v|%5.2f", 255, true, root))
	runes    = []rune(words[0])
	mixed    = mix[int8](-77) ^ mix[uint16](60000) ^ mix[int32](math.MinInt32) ^ mix[uint64](1<<63+5)
	power    = new(big.Int).Exp(big.NewInt(3), big.NewInt(200), nil).Text(10)
)

func count() int {
	defer func() { counter += 10 }()
	counter++
	return counter
}

func mix[T int8 | uint16 | int32 | uint64](x T) (sum uint64) {
	for y := T(1); y < 70; y += 3 {
		for _, v := range []T{x + y, x - y, x * y, x / y, x % y, x &^ y, x << y, x >> y, -x, ^x, min(x, y), T(float32(y) * 1.5)} {
			sum = bits.RotateLeft64(sum, 7) + uint64(v) + math.Float64bits(float64(v))
		}
	}
	return sum
}

// Expression returns one of the variables that expressions give.
func Expression(i uint64) uint64 {
	w := words[i%uint64(len(words))]
	sum := math.Float64bits(root) ^ uint64(math.Float32bits(narrow)) + uint64(late) + mixed + uint64(runes[i%5])
	if either && float64(i) < infinity {
		sum += uint64(w[i%uint64(len(w))]) + uint64(power[i%uint64(len(power))])
	}
	return sum
}

type record struct {
	small uint8
	name  string
	pair  [2]int16
}

var (
	squares [64]uint16
	records []record
	alias   = squares[8:]
)

func init() {
	fill(squares[:])
	for i := range 21 {
		records = append(records, record{uint8(i * 7 % 5), strconv.Itoa(i), [2]int16{int16(-i), int16(i)}})
	}
	sort.Slice(records, func(i, j int) bool { return records[i].small < records[j].small })
}

var verbose bool

// The table is complete before this comes to what depends on the host.
func init() {
	alias[1] = 9999
	verbose = os.Getenv("VERBOSE") != ""
}

func fill(s []uint16) {
	for i := range s {
		s[i] = uint16(i * i)
	}
}

// Fill writes its argument as the package's own table was written.
func Fill(s []uint16) { fill(s) }

// Filled reads what init functions have written.
func Filled(i uint64) uint64 {
	r := records[i%21]
	return uint64(squares[i%64])<<32 + uint64(r.small) + uint64(len(r.name))<<8 + uint64(r.pair[i&1]) + uint64(cap(records))<<50
}

type node struct {
	left, right *node
	key         uint64
}

func (n *node) insert(key uint64) *node {
	switch {
	case n == nil:
		return &node{key: key}
	case key < n.key:
		n.left = n.left.insert(key)
	default:
		n.right = n.right.insert(key)
	}
	return n
}

var tree = func() (n *node) {
	for i := range uint64(200) {
		n = n.insert(i * 0x9e3779b97f4a7c15)
	}
	return n
}()

// Nearest searches a tree of many nodes.
func Nearest(key uint64) (last uint64) {
	for n := tree; n != nil; {
		if last = n.key; key < n.key {
			n = n.left
		} else {
			n = n.right
		}
	}
	return last
}

type stepper interface{ step(uint64) uint64 }

type (
	adder  uint64
	scaler struct{ by [2]uint64 }
)

func (a adder) step(x uint64) uint64   { return x + uint64(a) }
func (s *scaler) step(x uint64) uint64 { return x * s.by[x&1] }

var steppers, closures = func() (steppers []stepper, closures []func(uint64) uint64) {
	for i := range uint64(6) {
		steppers = append(steppers, adder(i), &scaler{[2]uint64{i, i + 3}})
		closures = append(closures, func(x uint64) uint64 { return x>>i + i }, steppers[i].step)
	}
	return steppers, closures
}()

// Step calls through tables of interfaces and closures.
func Step(i, x uint64) uint64 { return steppers[i%12].step(x) ^ closures[i%12](x) }

var (
	codes = map[string]uint64{"one": 1, "two": 2, "seven": 7, "nine": 9}
	names [10]string
	keys  []string
	total uint64
)

func init() {
	var found []string
	var sum uint64
	for name, code := range codes {
		names[code], found, sum = name, append(found, name), sum+code
	}
	sort.Strings(found)
	keys, total = found, sum
}

// FromMap reads what a loop over a map has given.
func FromMap(i uint64) uint64 { return uint64(len(names[i%10])) + uint64(keys[i%4][0])<<8 + total<<16 }

var (
	cubesOnce sync.Once
	cubes     []uint64

	doubled     [8]uint64
	fillDoubled = sync.OnceFunc(func() {
		for i := range doubled {
			doubled[i] = 2 * cube(uint64(i))
		}
	})
	primes = sync.OnceValue(func() []uint64 { return append([]uint64{2, 3}, 5, 7) })
	bounds = sync.OnceValues(func() (uint8, [3]uint16) { return 3, [3]uint16{4, 5, 6} })

	lazily = &lazy{seed: 11}

	fifths = func() func() *[3]uint64 {
		var once sync.Once
		var table *[3]uint64
		return func() *[3]uint64 {
			once.Do(func() { table = &[3]uint64{5, 25, 125} })
			return table
		}
	}()
	sevenths = func() func(uint64) uint64 {
		var table []uint64
		fill := func() { table = append(table, 7, 49) }
		var once sync.Once
		return func(i uint64) uint64 {
			once.Do(fill)
			return table[i%2]
		}
	}()
)

func cube(i uint64) uint64 {
	cubesOnce.Do(func() {
		for i := range uint64(16) {
			cubes = append(cubes, i*i*i)
		}
	})
	return cubes[i%16]
}

type lazy struct {
	seed  uint64
	once  sync.Once
	table [4]uint64
}

func (l *lazy) at(i uint64) uint64 {
	l.once.Do(func() {
		for i := range l.table {
			l.table[i] = l.seed << i
		}
	})
	return l.table[i%4]
}

// Once reads tables that are filled at their first use.
func Once(i uint64) uint64 {
	fillDoubled()
	low, high := bounds()
	return doubled[i%8] + cube(i)<<10 + primes()[i%4]<<24 + uint64(low) + uint64(high[i%3])<<30 + lazily.at(i)<<40 +
		fifths()[i%3]<<48 + sevenths(i)<<56
}

var (
	errBase    = errors.New("base")
	errWrapped = fmt.Errorf("number %d", 3)
)

// Fail returns one of the package's sentinels.
func Fail(i uint64) error { return []error{nil, errBase, errWrapped}[i%3] }

// IsBase reports whether err is the first of them.
func IsBase(err error) bool { return err == errBase }

var (
	buffers  = sync.Pool{New: func() any { return new([4]uint64) }}
	lock     sync.RWMutex
	settings atomic.Pointer[record]
	ready    atomic.Bool
)

func init() {
	settings.Store(&record{small: 5})
	ready.Store(true)
}

// Shared uses a pool, a lock and atomics that nothing changes.
func Shared(x uint64) uint64 {
	lock.RLock()
	defer lock.RUnlock()
	b := buffers.Get().(*[4]uint64)
	defer buffers.Put(b)
	if b[x%4] = x + uint64(settings.Load().small); !ready.Load() {
		return 0
	}
	return b[x%4]
}

var nothing [0]uint64

// Listed appends to a slice that starts in a variable with no room.
func Listed(x uint64) (sum uint64) {
	list := nothing[:]
	if x&1 != 0 {
		list = make([]uint64, 1, 2)
	}
	for _, v := range append(list, x) {
		sum = sum*3 + v + 1
	}
	return sum
}

var level = uint64(7)

var derived = level * 3

// SetLevel changes a variable, so that a kernel needs frozen=.
func SetLevel(to uint64) { level = to }

// Level reads it.
func Level() uint64 { return level + derived }

var gapped = struct{ A, _ int }{1, 2}

// Gapped returns a value whose literal names a blank field's value, which Go drops.
func Gapped() any { return gapped }
