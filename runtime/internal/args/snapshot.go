package args

import (
	"slices"
	"unsafe"

	"github.com/gokernel/gokernel/internal/region"
)

// Snapshots give a queue's launches the values that package-level variables, and all memory behind them, had when
// each was launched. The zero value is ready.
type Snapshots struct {
	// A kernel takes a variable to be apart from any pointer to it, so the two have separate copies.
	variables, behind image
}

// Take gives a Copy to the spans of s that the program may go on to change, and to those that overlap them, so that
// aliases stay aliases. Kept memory needs none. Nor does what launches write, which is in written.
func (p *Snapshots) Take(s *Set, written *region.Set) {
	for i := 1; i < len(s.Layout.Nodes); i++ {
		if span := &s.Spans[i]; span.Copied && span.Size > 0 {
			span.Copy = p.variables.take(span.Range, &s.changes)
		}
	}
	if !slices.ContainsFunc(s.Spans, func(span Span) bool { return span.mayChange() }) {
		return
	}
	regions := s.Merge(func(span *Span) bool { return span.Kept == nil && (span.Resident() || span.Headers) })
	rest := s.order
	for _, r := range regions {
		n := 1
		for n < len(rest) && rest[n].Start() < r.End() {
			n++
		}
		spans := rest[:n]
		if rest = rest[n:]; !slices.ContainsFunc(spans, (*Span).mayChange) || written.Contains(r.Range) {
			continue
		}
		at := p.behind.take(r.Range, &s.changes)
		for _, span := range spans {
			span.Copy = unsafe.Add(at, span.Start()-r.Start())
		}
		for w := range written.Over(r.Range) {
			s.Live = append(s.Live, r.Clip(w.Start(), w.End()))
		}
	}
}

// mayChange reports whether the span is memory behind a variable whose bytes matter, and are the program's to change.
func (s *Span) mayChange() bool {
	return s.Variable && !s.Copied && !s.text && s.Kept == nil && s.Size > 0 && (s.Read || s.Headers)
}

// Rest notes that all the launches so far are over.
func (p *Snapshots) Rest() {
	p.variables.rest()
	p.behind.rest()
}

// CatchUp makes the copies of s current, and passes the parts that it changes to changed. It must be called for a
// queue's launches in order, each time after the last read of an earlier one's. A second call does nothing.
func (s *Set) CatchUp(changed func(region.Range)) {
	rest := s.changes.bytes
	for _, r := range s.changes.places {
		rest = rest[copy(r.Bytes(), rest):]
		changed(r)
	}
	s.changes.reset()
}
