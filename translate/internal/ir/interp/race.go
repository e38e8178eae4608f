package interp

import "github.com/gokernel/gokernel/translate/internal/ir"

// Threads run one after another, so a missing barrier may still give the right result. A race detector therefore notes
// who has touched each byte, and between which two barriers.

// The kinds of access. Two of one kind do not race, unless they are writes.
const (
	reading = iota
	writing
	updating // atomically
	accessKinds
)

var accessNames = [accessKinds]string{"reads", "writes", "atomically updates"}

// A use is the accesses of one kind to a byte, in one epoch.
type use struct {
	epoch   uint32
	thread  uint16 // the first, within its team
	several bool
}

const pageBytes = 128

type page [pageBytes][accessKinds]use

// A detector's epoch advances at each barrier and with each team. It never goes back, so old uses need no clearing.
type detector struct {
	epoch, team, launch uint32    // the present one, and those in which the team and the launch began
	pages               [][]*page // by object
}

func (d *detector) page(object, at int64) *page {
	if grow := object + 1 - int64(len(d.pages)); grow > 0 {
		d.pages = append(d.pages, make([][]*page, grow)...)
	}
	n := at / pageBytes
	if grow := n + 1 - int64(len(d.pages[object])); grow > 0 {
		d.pages[object] = append(d.pages[object], make([]*page, grow)...)
	}
	if d.pages[object][n] == nil {
		d.pages[object][n] = new(page)
	}
	return d.pages[object][n]
}

// touch traps if an aligned access races with an earlier one. It watches a team's scratch memory, and the arguments
// that the launch writes. No barrier orders two teams.
func (t *thread) touch(in *instruction, ref, at, size int64, kind int) {
	d, o := &t.races, t.object(ref)
	if !t.launch.Team || !o.Scratch && !o.node.Written && o.Space != ir.Partials {
		return
	}
	if in.op == ir.Atomic || in.op == ir.WideAdd {
		if kind == reading {
			return
		}
		kind = updating
	}
	bytes := d.page(ref&objectMask, at)[at%pageBytes:][:size]
	for i := range bytes {
		for other := range bytes[i] {
			u := &bytes[i][other]
			foreign := !o.Scratch && d.launch <= u.epoch && u.epoch < d.team
			rival := u.epoch == d.epoch && (u.several || u.thread != t.number)
			switch conflict := other != kind || kind == writing; {
			case conflict && foreign:
				t.trap(in, "a data race on %s: it %s what another team %s", o.Name, accessNames[kind], accessNames[other])
			case conflict && rival:
				t.trap(in, "a data race on %s: it %s what another thread %s, with no barrier between", o.Name, accessNames[kind], accessNames[other])
			case other == kind && rival:
				u.several = true
			case other == kind && !foreign:
				*u = use{epoch: d.epoch, thread: t.number}
			}
		}
	}
}
