package main

import (
	"math"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/gokernel/gokernel/kernel"
)

//go:generate go tool gokernel generate

// The columns that a file must have, in any order and among any others.
const (
	vendorColumn = iota
	timeColumn
	longitudeColumn
	latitudeColumn
	fareColumn
	columns
)

var columnNames = [columns]string{"vendor", "time", "longitude", "latitude", "fare"}

// A reader holds all that it takes to read a row.
type reader struct {
	comma   byte
	width   int          // fields in a row
	places  [columns]int // of the columns, among those
	layouts [2]string    // of times: the user's, and the same with a T after the date
	vendors map[string]int
	city    city
}

// A verdict is what became of a row.
type verdict uint8

const (
	counted verdict = iota
	blank
	openQuote // it may go on in the next line
	strayQuote
	wrongWidth
	badValue // plus the column
)

// A trip is a row's part in the totals.
type trip struct {
	key   int // of its zone, vendor and hour
	cents int64
}

type total struct{ trips, cents int64 }

const (
	hours    = 24
	mostFare = 1e6 // with it, no total of under 9e10 trips can overflow
)

// tally adds each line's trip to its total, and marks the lines that need a second look. Line i ends at ends[i].
//
//gokernel:kernel
func tally(it kernel.Item, totals []total, odd []bool, text string, ends []int, r reader) {
	i, start := it.X(), 0
	if i > 0 {
		start = ends[i-1] + 1
	}
	t, v := r.read(text[start:ends[i]])
	if odd[i] = v > blank; v == counted {
		atomic.AddInt64(&totals[t.key].trips, 1)
		atomic.AddInt64(&totals[t.key].cents, t.cents)
	}
}

// read runs on the device and on the host alike.
func (r *reader) read(row string) (trip, verdict) {
	values, v := r.split(row)
	if v != counted {
		return trip{}, v
	}
	vendor, known := r.vendors[values[vendorColumn]]
	if !known {
		return trip{}, badValue + vendorColumn
	}
	text, layout := values[timeColumn], r.layouts[0]
	if len(text) > len(time.DateOnly) && text[len(time.DateOnly)] == 'T' {
		layout = r.layouts[1]
	}
	when, err := time.Parse(layout, text)
	if err != nil {
		return trip{}, badValue + timeColumn
	}
	var numbers [3]float64
	for k, limit := range [...]float64{180, 90, mostFare} {
		numbers[k], err = strconv.ParseFloat(values[longitudeColumn+k], 64)
		if err != nil || !(math.Abs(numbers[k]) <= limit) {
			return trip{}, badValue + longitudeColumn + verdict(k)
		}
	}
	zone := r.city.zoneAt(point{numbers[0], numbers[1]})
	return trip{(zone*len(r.vendors)+vendor)*hours + when.Hour(), int64(math.Round(numbers[2] * 100))}, counted
}

// split returns the values of the columns.
func (r *reader) split(row string) (values [columns]string, v verdict) {
	width, empty := 0, true
	for end := -1; end < len(row); width++ {
		var value string
		if value, end, v = field(row, end+1, r.comma); v != counted {
			return values, v
		}
		for column, place := range r.places {
			if place == width {
				values[column] = value
			}
		}
		empty = empty && value == ""
	}
	switch {
	case empty:
		return values, blank
	case width != r.width:
		return values, wrongWidth
	}
	return values, counted
}

// field returns the value that starts at row[i], without its quotes or the space around it, and the place of the comma
// after it or else len(row). A doubled quote stays doubled, since no value that counts has one.
func field(row string, i int, comma byte) (value string, end int, v verdict) {
	if i = skipSpace(row, i, comma); i == len(row) || row[i] != '"' {
		for end = i; end < len(row) && row[end] != comma; {
			end++
		}
		return trim(row[i:end]), end, counted
	}
	for end = i + 1; end < len(row); end++ {
		if row[end] != '"' {
			continue
		}
		if end++; end < len(row) && row[end] == '"' {
			continue
		}
		value = trim(row[i+1 : end-1])
		if end = skipSpace(row, end, comma); end < len(row) && row[end] != comma {
			return "", end, strayQuote
		}
		return value, end, counted
	}
	return "", end, openQuote
}

// isSpace takes in the other half of a CRLF.
func isSpace(b byte) bool { return b == ' ' || b == '\t' || b == '\r' }

func skipSpace(row string, i int, comma byte) int {
	for i < len(row) && row[i] != comma && isSpace(row[i]) {
		i++
	}
	return i
}

func trim(s string) string {
	for s != "" && isSpace(s[len(s)-1]) {
		s = s[:len(s)-1]
	}
	return s[skipSpace(s, 0, 0):]
}
