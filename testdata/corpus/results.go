package corpus

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/gokernel/gokernel/kernel"
)

//gokernel:foreach
func numeral(n int) string {
	if n%7 == 0 {
		return "a multiple of seven"
	}
	return "no. " + strconv.Itoa(n)
}

//gokernel:foreach
func squaresBelow(n int) (all []int32) {
	for i := range n {
		all = append(all, int32(i*i))
	}
	return all
}

//gokernel:foreach
func wordsOf(text string) []string { return strings.Split(text, " ") }

//gokernel:foreach
func copyOfBytes(b []byte) string { return string(b) }

type bead struct {
	number     int
	next, back *bead
	tail       *int
	window     []uint8
	store      [5]uint8
}

// necklace returns a ring, whose beads point into each other.
//
//gokernel:foreach
func necklace(n int) *bead {
	first := &bead{}
	last := first
	for i := 1; i < n; i++ {
		last.next = &bead{number: i, back: last, tail: &last.number}
		last = last.next
		last.store[2], last.window = uint8(i), last.store[1:3]
	}
	last.next, first.back = first, last
	return first
}

var errBlank = errors.New("blank")

type columnError struct{ column int }

func (e columnError) Error() string { return "bad column " + strconv.Itoa(e.column) }

type setting struct {
	key   string
	value any
	err   error
}

//gokernel:foreach
func readSetting(line string) setting {
	key, text, ok := strings.Cut(line, "=")
	switch {
	case line == "":
		return setting{err: errBlank}
	case line == "end":
		return setting{err: io.EOF}
	case !ok:
		return setting{err: fmt.Errorf("line %s: %w", line, errBlank)}
	case key == "":
		return setting{err: errors.Join(columnError{len(text)}, io.EOF)}
	case key == "name":
		return setting{key, text, nil}
	case key == "list":
		return setting{key, []any{text, 1.5, nil}, nil}
	}
	n, err := strconv.Atoi(text)
	return setting{key, n, err}
}

//gokernel:foreach
func placesOf(text string) map[string][]int {
	places := map[string][]int{}
	for i, word := range strings.Split(text, " ") {
		places[word] = append(places[word], i)
	}
	delete(places, "the")
	return places
}

type rover struct {
	name  string
	trail []float32
	home  *[2]int
	gear  map[string]int
	turn  func(int) int
	cargo any
	x     int
}

func turnLeft(x int) int { return x - 1 }

//gokernel:foreach
func roam(r rover) rover {
	r.x++
	return r
}

//gokernel:kernel
func nudge(it kernel.Item, s []rover) {
	r := s[it.X()]
	r.x += len(r.name)
	s[it.X()] = r
}

//gokernel:kernel
func extend(it kernel.Item, rows [][]int, by []int) {
	for range by[it.X()] {
		rows[it.X()] = append(rows[it.X()], it.X())
	}
}

//gokernel:kernel
func sortWords(it kernel.Item, lists [][]string) { slices.Sort(lists[it.X()]) }

// renameAndMeasure reads through one argument what it has stored through another, if they are the same.
//
//gokernel:kernel
func renameAndMeasure(it kernel.Item, names, same []string, lengths []int) {
	i := it.X()
	before := len(same[i])
	names[i] += "!"
	lengths[i] = 100*before + len(same[i]) + int(same[i][len(same[i])-1])
}

//gokernel:foreach
func byteSum(s string) (sum int) {
	for i := range len(s) {
		sum += int(s[i])
	}
	return sum
}

//gokernel:foreach
func middle(i int, data []int) []int { return data[i : i+2] }

type lockedList struct {
	lock atomic.Int32
	head *chainLink
}

type chainLink struct {
	item int
	next *chainLink
}

//gokernel:kernel
func pushLink(it kernel.Item, c *lockedList) {
	for done := false; !done; {
		if done = c.lock.CompareAndSwap(0, 1); done {
			c.head = &chainLink{it.X(), c.head}
			c.lock.Store(0)
		}
	}
}

//gokernel:foreach
func spellInPlace(i int, rows [][]byte) int {
	return len(strconv.AppendInt(rows[i][:0], int64(i)*1001, 10))
}

//gokernel:kernel
func appendOnce(it kernel.Item, s, other []int32, capacities []int) {
	s = append(s, 7, 8)
	s[0]++
	capacities[0], capacities[1] = cap(s), cap(other)
}

//gokernel:foreach
func bulk(n int) []byte {
	b := make([]byte, n)
	b[n-1] = 1
	return b
}

// quoteInto appends only where it finds room.
//
//gokernel:kernel
func quoteInto(it kernel.Item, b []byte) { _ = strconv.AppendQuote(b, "go") }
