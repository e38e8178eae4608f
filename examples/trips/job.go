package main

import (
	"bufio"
	"cmp"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"
	"unsafe"
)

// A job totals one file of trips.
type job struct {
	reader
	zoneNames, vendorNames []string
	report                 func(line int, problem string)

	newline byte
	lines   int // that have been dealt with
	totals  []total
}

func newJob(zones string, vendors []string, layout string, report func(line int, problem string)) (*job, error) {
	c, names, err := parseCity(zones)
	if err != nil {
		return nil, err
	}
	layouts := [2]string{layout, strings.Replace(layout, time.DateOnly+" ", time.DateOnly+"T", 1)}
	j := &job{reader: reader{layouts: layouts, vendors: map[string]int{}, city: c}, zoneNames: names, report: report}
	j.vendorNames = slices.Compact(slices.Sorted(slices.Values(vendors)))
	for i, name := range j.vendorNames {
		j.vendors[name] = i
	}
	j.totals = make([]total, len(names)*len(j.vendors)*hours)
	return j, nil
}

func (t *total) add(trips, cents int64) { t.trips, t.cents = t.trips+trips, t.cents+cents }

// longestRow bounds a row of several lines. An open quote that reaches further is taken for a mistake.
const longestRow = 1 << 16

// readFile totals a file, of which it holds a window of that many bytes at a time.
func (j *job) readFile(ctx context.Context, file io.Reader, window int, s surveyor, progress func(done int64)) error {
	r := bufio.NewReaderSize(file, window+longestRow)
	for done := int64(0); ; {
		bytes, err := r.Peek(r.Size())
		last := errors.Is(err, io.EOF)
		if err != nil && !last {
			return err
		}
		used, err := j.readText(ctx, unsafe.String(unsafe.SliceData(bytes), len(bytes)), last, s, func(n int) { progress(done + int64(n)) })
		if done += int64(used); err != nil || last {
			progress(done)
			return err
		}
		if _, err := r.Discard(used); err != nil {
			return err
		}
	}
}

// readText totals the next part of the file, and returns how many bytes it has used. Unless the part is the last, it
// leaves the lines whose rows might reach past its end.
func (j *job) readText(ctx context.Context, text string, last bool, s surveyor, progress func(done int)) (used int, err error) {
	if j.width == 0 {
		if used, err = j.readHeader(text); err != nil {
			return 0, err
		}
	}
	body, reach := text[used:], len(text)-used
	if !last {
		reach = max(reach-longestRow, 0)
	}
	whole := body[:strings.LastIndexByte(body[:reach], j.newline)+1]
	if whole == "" && used == 0 && !last {
		return 0, fmt.Errorf("line %d is longer than %d bytes, which is all that is read at a time", j.lines+1, reach)
	}
	surveys, err := s(ctx, j, whole, progress)
	if err != nil {
		return 0, err
	}
	if last && len(whole) < len(body) { // it lacks a newline
		surveys = append(surveys, j.surveyOnHost(j.totals, len(whole), body[len(whole):]))
		whole = body
	}
	return used + j.settle(surveys, body, len(whole)), nil
}

// settle adds up the surveys of text[:end], and takes a second look at their odd lines. It returns where the last row ends.
func (j *job) settle(surveys []survey, text string, end int) int {
	slices.SortFunc(surveys, func(a, b survey) int { return cmp.Compare(a.start, b.start) })
	settled := 0
	for _, s := range surveys {
		for key, t := range s.totals {
			j.totals[key].add(t.trips, t.cents)
		}
		for _, l := range s.odd {
			start := s.start + l.start
			if start < settled {
				continue
			}
			row := j.rowAt(text, start)
			j.count(row, j.lines+l.number+1)
			settled = min(start+len(row)+1, len(text))
			// The further lines of a row may have passed for rows themselves.
			for at := start + len(j.lineAt(text, start)) + 1; at < min(settled, end); at += len(j.lineAt(text, at)) + 1 {
				if t, v := j.read(j.lineAt(text, at)); v == counted {
					j.totals[t.key].add(-1, -t.cents)
				}
			}
		}
		j.lines += s.lines
	}
	if settled > end {
		j.lines += strings.Count(text[end:settled], string(j.newline))
	}
	return max(end, settled)
}

// serially is the plain way to do readText's work on a whole file.
func (j *job) serially(text string) error {
	at, err := j.readHeader(text)
	for err == nil && at < len(text) {
		row := j.rowAt(text, at)
		j.count(row, j.lines+1)
		at, j.lines = at+len(row)+1, j.lines+1+strings.Count(row, string(j.newline))
	}
	return err
}

func (j *job) lineAt(text string, start int) string {
	if n := strings.IndexByte(text[start:], j.newline); n >= 0 {
		return text[start : start+n]
	}
	return text[start:]
}

// rowAt returns the line at start, and with it those that its quoted fields run into, if that makes a proper row. So a
// quote that is never closed costs only its own line.
func (j *job) rowAt(text string, start int) string {
	first := j.lineAt(text, start)
	if _, v := j.split(first); v != openQuote {
		return first
	}
	text = text[start:]
	for end := len(first); end < min(len(text), longestRow); {
		next := j.lineAt(text, end+1)
		if end += 1 + len(next); !strings.Contains(next, `"`) || end >= longestRow {
			continue
		}
		if _, v := j.split(text[:end]); v == counted {
			return text[:end]
		} else if v != openQuote {
			break
		}
	}
	return first
}

// count adds a row to the totals, or reports it.
func (j *job) count(row string, number int) {
	switch t, v := j.read(row); v {
	case counted:
		j.totals[t.key].add(1, t.cents)
	case blank:
	case openQuote:
		j.report(number, "a quote is not closed")
	case strayQuote:
		j.report(number, "text follows a closing quote")
	case wrongWidth:
		j.report(number, fmt.Sprintf("it does not have the header's %d fields", j.width))
	default:
		values, _ := j.split(row)
		wants := [columns]string{
			"one of " + strings.Join(j.vendorNames, ", ") + " (see -vendors)", "written like " + j.layouts[0] + " (see -layout)",
			"a number from -180 to 180, like -73.98", "a number from -90 to 90, like 40.75", "a number within a million, like 1234.50",
		}
		column := v - badValue
		j.report(number, fmt.Sprintf("the %s %.40q is not %s", columnNames[column], values[column], wants[column]))
	}
}

// readHeader finds the line that names the columns, which a title may precede, and returns where the next starts.
func (j *job) readHeader(text string) (end int, err error) {
	const mostTitles = 20
	if strings.HasPrefix(text, byteOrderMark) {
		end = len(byteOrderMark)
	}
	j.newline = '\n'
	if first := j.lineAt(text[:min(len(text), longestRow)], 0); strings.Contains(strings.TrimRight(first, "\r"), "\r") {
		j.newline = '\r'
	}
	for j.lines < mostTitles && end < len(text) {
		header := j.lineAt(text, end)
		end, j.lines = min(end+len(header)+1, len(text)), j.lines+1
		for _, j.comma = range []byte(",;\t|") {
			if names := namesIn(header, j.comma); j.place(names) {
				if twice := slices.IndexFunc(j.places[:], func(i int) bool { return slices.Contains(names[i+1:], names[i]) }); twice >= 0 {
					return 0, fmt.Errorf("line %d names two columns %s", j.lines, columnNames[twice])
				}
				j.width = len(names)
				return end, nil
			}
		}
	}
	return 0, fmt.Errorf("none of the first %d lines names the columns %s; the file must be CSV in UTF-8, with a header",
		mostTitles, strings.Join(columnNames[:], ", "))
}

func namesIn(header string, comma byte) (names []string) {
	for end := -1; end < len(header); {
		name, next, v := field(header, end+1, comma)
		if v != counted {
			return nil
		}
		names, end = append(names, strings.ToLower(name)), next
	}
	return names
}

// place reports whether all the columns are among the names.
func (j *job) place(names []string) bool {
	for column, name := range columnNames {
		j.places[column] = slices.Index(names, name)
	}
	return !slices.Contains(j.places[:], -1)
}

// write writes the totals that have any trips, by zone, vendor and hour.
func (j *job) write(w io.Writer) error {
	rows := [][]string{{"zone", "vendor", "hour", "trips", "fares"}}
	for key, t := range j.totals {
		if t.trips == 0 {
			continue
		}
		sign, cents := "", t.cents
		if cents < 0 {
			sign, cents = "-", -cents
		}
		rows = append(rows, []string{
			asText(j.zoneNames[key/hours/len(j.vendors)]), asText(j.vendorNames[key/hours%len(j.vendors)]),
			strconv.Itoa(key % hours), strconv.FormatInt(t.trips, 10), fmt.Sprintf("%s%d.%02d", sign, cents/100, cents%100),
		})
	}
	return csv.NewWriter(w).WriteAll(rows)
}

// asText keeps a spreadsheet from taking a name for a formula.
func asText(name string) string {
	if strings.IndexAny(name, "=+-@\t\r") == 0 {
		return "'" + name
	}
	return name
}
