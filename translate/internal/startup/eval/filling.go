package eval

import "slices"

// After the initialisers, onces may run in any order. So one may read what another writes only after its own call of that
// other, and no two may write the same bytes. The machine runs them in one order, and fails where another would differ.

// A filler is one sync.Once, or one function of sync.OnceFunc or its kin.
type filler struct {
	objects int       // how many there were when it began; later ones are its own
	follows []*filler // those that it has called, and theirs
}

// A fill is what fillers have done with one byte, or with a whole map.
type fill struct{ writer, reader *filler }

// manyReaders stands for more than one reader.
var manyReaders = new(filler)

// fillWith runs the function of the once at p, unless that is done.
func (m *Machine) fillWith(p Word, done bool, run func()) {
	var caller *filler
	if n := len(m.filling); n > 0 {
		caller = m.filling[n-1]
	}
	if !done && (!m.late || caller != nil && p.To.id > caller.objects) {
		run()
		return
	}
	if !done {
		m.fillers[p] = &filler{objects: m.objects}
		m.filling = append(m.filling, m.fillers[p])
		run()
		m.filling = m.filling[:len(m.filling)-1]
	}
	if f := m.fillers[p]; f != nil && caller != nil && !slices.Contains(caller.follows, f) {
		caller.follows = append(append(caller.follows, f), f.follows...)
	}
}

// noteFill checks an access to n bytes against those of other fillers.
func (m *Machine) noteFill(p Word, n int64, write bool) {
	if len(m.filling) == 0 {
		return
	}
	o, f := p.To, m.filling[len(m.filling)-1]
	if o.id > f.objects || o.Sealed && o.fills == nil || o.Kind != Memory && o.Kind != Map {
		return
	}
	if o.fills == nil {
		o.fills = make([]fill, max(o.Size, 1))
	}
	for i := range n {
		at := &o.fills[int64(p.N)+i]
		if at.writer != nil && at.writer != f && (write || !slices.Contains(f.follows, at.writer)) || write && at.reader != nil && at.reader != f {
			m.fail("shares memory with another sync.Once, which may run before or after it")
		}
		switch {
		case write:
			at.writer = f
		case at.reader == nil:
			at.reader = f
		case at.reader != f:
			at.reader = manyReaders
		}
	}
}

// asNoFiller runs an access to a once itself, which all fillers may use.
func (m *Machine) asNoFiller(access func()) {
	filling := m.filling
	m.filling = nil
	access()
	m.filling = filling
}
