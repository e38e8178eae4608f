// Package profile writes what GOKERNEL_PROFILE asks for: a table for each queue, or one trace for the process.
package profile

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/gokernel/gokernel/runtime/internal/device"
)

// A Profile takes one queue's events.
type Profile interface {
	Add([]device.Event)
	Close()
}

// Open returns the profile for a setting, or nil if it asks for none. A table, and any later trouble, goes to out.
func Open(setting string, out io.Writer) (Profile, error) {
	switch {
	case setting == "" || setting == "0":
		return nil, nil
	case setting == "1":
		return &table{out, map[subject]*row{}}, nil
	case strings.HasSuffix(setting, ".json"):
		return openTrack(setting, out)
	}
	return nil, fmt.Errorf("%q is neither 1, for a table, nor a file name that ends in .json, for a trace", setting)
}

type table struct {
	out  io.Writer
	rows map[subject]*row
}

type subject struct {
	device          string
	kind            device.EventKind
	kernel, variant string
}

type row struct {
	subject
	count, bytes   int64
	total, longest time.Duration
	software       []string
}

func (t *table) Add(events []device.Event) {
	for _, e := range events {
		s := subject{e.Device.Describe().Name, e.Kind, e.Kernel, e.Variant}
		r := t.rows[s]
		if r == nil {
			r = &row{subject: s, software: e.Software}
			t.rows[s] = r
		}
		r.count, r.bytes, r.total, r.longest = r.count+1, r.bytes+e.Bytes, r.total+e.Duration, max(r.longest, e.Duration)
	}
}

// Close prints the rows, costliest first, in one write so that queues do not mix their tables.
func (t *table) Close() {
	if len(t.rows) == 0 {
		return
	}
	text := "event\tkernel\tvariant\tcount\ttotal\tmean\tlongest\tbytes\tdevice\n"
	var notes []string
	for _, r := range slices.SortedFunc(maps.Values(t.rows), func(a, b *row) int { return cmp.Compare(b.total, a.total) }) {
		text += fmt.Sprintf("%v\t%s\t%s\t%d\t%v\t%v\t%v\t%d\t%s\n", r.kind, cmp.Or(r.kernel, "-"), cmp.Or(r.variant, "-"), r.count,
			r.total.Round(time.Microsecond), (r.total / time.Duration(r.count)).Round(100*time.Nanosecond), r.longest.Round(time.Microsecond),
			r.bytes, r.device)
		for _, line := range r.software {
			if note := fmt.Sprintf("in software: kernel %s: %s\n", r.kernel, line); !slices.Contains(notes, note) {
				notes = append(notes, note)
			}
		}
	}
	var aligned strings.Builder
	w := tabwriter.NewWriter(&aligned, 0, 0, 2, ' ', 0)
	_, _ = io.WriteString(w, text) // a Builder cannot fail
	_ = w.Flush()
	_, _ = io.WriteString(t.out, aligned.String()+strings.Join(notes, "")) // this is where a failure would be reported
}
