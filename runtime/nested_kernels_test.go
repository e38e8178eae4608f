package runtime_test

import (
	"errors"
	"strconv"

	"github.com/gokernel/gokernel/kernel"
)

//gokernel:foreach
func weighRow(row, by []int32) (sum int32) {
	for i, v := range row {
		sum = 3*sum + v*by[i%len(by)]
	}
	return sum
}

//gokernel:foreach
func rowEnds(row []int32) int32 { return row[0] + row[len(row)-1] }

//gokernel:foreach
func rowRoom(row []int32) int32 { return int32(cap(row)) }

//gokernel:foreach
func rowShape(row []int32) int32 {
	switch {
	case row == nil:
		return -1
	case len(row) == 0:
		return -2
	}
	return int32(cap(row))<<20 + rowEnds(row)
}

type label struct {
	text  string
	parts [][]int32
	next  *label
	err   error
}

var errShort = errors.New("too short")

// labelRow returns its own memory, the host's, and an error.
//
//gokernel:foreach
func labelRow(row []int32) *label {
	l := &label{text: strconv.Itoa(len(row)), parts: [][]int32{row[1:], {row[0]}}}
	if l.next = (&label{parts: l.parts[1:], next: l}); len(row) < 3 {
		l.err = errShort
	}
	return l
}

// addLetters reads one nested argument and writes another.
//
//gokernel:kernel
func addLetters(it kernel.Item, rows [][]int32, words []string) {
	word := words[it.X()%len(words)]
	for i := range len(word) {
		rows[it.X()][0] += int32(word[i])
	}
}

// pairRows leaves a sum for each pair of rows.
//
//gokernel:kernel
func pairRows(it kernel.Item, out []int32, a, b [][]int32) {
	out[it.X()] = weighRow(a[it.X()], b[it.X()%len(b)])
}

// overwrite is one item, which reads the rows after it has written.
//
//gokernel:kernel
func overwrite(_ kernel.Item, out []int32, rows [][]int32) {
	out[0] = 1000
	for _, row := range rows {
		out[1] += row[0]
	}
}

type vertex struct {
	visits int32
	name   string
	edges  []*vertex
	extra  [3][]int16
}

// roam takes a few steps, and counts those that end at its start or at home.
//
//gokernel:foreach
func roam(start, home *vertex) (h int32) {
	for v, step := start, 0; v != nil && step < 6; step++ {
		h = 31*h + v.visits + int32(len(v.name)+len(v.extra[step%3]))
		if v.name != "" {
			h += int32(v.name[0])
		}
		if len(v.edges) == 0 {
			break
		}
		if v = v.edges[step%len(v.edges)]; v == start || v == home {
			h += 1000
		}
	}
	return h
}

//gokernel:kernel
func visitAll(it kernel.Item, all []*vertex) { all[it.X()].visits += int32(len(all[it.X()].edges)) }

var catalogue [][]int32

//gokernel:kernel
func fromCatalogue(it kernel.Item, out []int32) { out[it.X()] = rowEnds(catalogue[it.X()]) }

//gokernel:kernel
func addRoom(it kernel.Item, sums, rows [][]int32) {
	sums[it.X()][0] += rows[it.X()][0] + int32(cap(rows[it.X()]))
}

//gokernel:foreach
func spell(word string) int32 { return int32(word[0]) + int32(lexicon[word[len(word)-1]][1]) }

type (
	sizer interface{ size() int32 }
	span  []int32
	shelf struct{ stock map[string]sizer }
)

func (s span) size() int32    { return rowEnds(s) }
func (v *vertex) size() int32 { return v.visits }

//gokernel:foreach
func inStock(key string, shelves []shelf) int32 {
	if m := shelves[0].stock[key]; m != nil {
		return m.size()
	}
	return -1
}
