package schedule

import (
	"math/big"
	"slices"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/internal/format/guard"
	"github.com/gokernel/gokernel/translate/internal/analysis/affine"
	"github.com/gokernel/gokernel/translate/internal/analysis/loops"
	"github.com/gokernel/gokernel/translate/internal/analysis/survey"
	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/tuning"
)

// Pack is for items that each have a record. Threads that each access one field touch a part of many transactions, and
// a GPU is slow to write parts. So the team moves all its records together, with adjacent threads on adjacent words.
//
//	p := &all[i]               =>    the team copies its records to a tile; barrier
//	p.at += dt * p.speed             tile[thread].at += dt * tile[thread].speed
//	                                 barrier; the team copies the tile back
//
// That writes bytes which the item did not, with the values that they had. It is done only in an argument that the
// kernel both reads and writes, and that overlaps no other, and only in records that no other item can reach.
// Elsewhere the team writes just the bytes that its items stored.
func Pack(k Kernel) *Plan {
	if normalise(k); usedAtomic(k.Func) != nil {
		return nil
	}
	s := newScheduler(k)
	var tiles []*recordTile
	var bytes int64
	for _, r := range s.records() {
		if t := s.recordTile(r); t != nil {
			tiles, bytes = append(tiles, t), bytes+t.pitch+1
		}
	}
	if !slices.ContainsFunc(tiles, (*recordTile).gains) || work(k.Func) > tuning.PackedWork*bytes {
		return nil
	}
	for s.plan.Team = tuning.PackedTeam; int64(s.plan.Team)*bytes > tuning.TeamLocalBytes; {
		if s.plan.Team /= 2; s.plan.Team < tuning.LeastPackedTeam {
			return nil
		}
	}
	s.plan.Tile[0], s.plan.Threads = s.plan.Team, tuning.PackedThreads
	s.worth(s.size(0), s.entry, int64(s.plan.Team))
	s.Block = s.entry
	for _, t := range tiles {
		t.require()
	}
	x, active := s.item(0, s.thread)
	for i, t := range tiles {
		t.locate(i)
	}
	for _, t := range tiles {
		t.redirect()
	}
	s.goOnAfterFaults(x)

	body, ends := s.entry.Succs[0], slices.DeleteFunc(slices.Clone(s.Blocks), func(b *ir.Block) bool { return len(b.Succs) > 0 })
	s.entry.End()
	s.Block, s.Pos = s.NewBlock(), nil
	s.entry.Link(s.Block)
	for _, t := range tiles {
		t.copyIn()
	}
	if slices.ContainsFunc(tiles, func(t *recordTile) bool { return t.read }) {
		s.barrier()
	}
	s.when(active, func() {
		s.Block.Link(body)
		s.Block = s.NewBlock()
		for _, end := range ends {
			end.Link(s.Block)
		}
	})
	if tiles = slices.DeleteFunc(tiles, func(t *recordTile) bool { return t.written == nil }); len(tiles) > 0 {
		s.barrier()
	}
	for _, t := range tiles {
		t.copyOut()
	}
	return s.finish(x, nil)
}

// work estimates how many operations an item runs. A loop whose count is not a small constant is more than any limit.
func work(f *ir.Func) (n int64) {
	const endless = 1 << 20
	flow, runs := f.Flow(), map[*ir.Block]int64{}
	for _, l := range flow.Loops {
		trips, ok := loops.TripCount(flow, l, tuning.PackedTrips)
		if !ok {
			trips = endless
		}
		for _, b := range l.Blocks {
			runs[b] = min(max(runs[b], 1)*int64(trips+1), endless)
		}
	}
	for _, b := range f.Blocks {
		n += max(runs[b], 1) * int64(len(b.Values))
	}
	return n
}

// goOnAfterFaults has an item that fails a check skip the rest of its code, so that its thread still serves the team.
func (s *scheduler) goOnAfterFaults(x *ir.Value) {
	s.Rebuild(func(v *ir.Value) bool { return v.Op == ir.Check }, func(v *ir.Value) {
		passed, failed := s.Branch(v.Args[0])
		v.Op, v.Args[0], v.Int = ir.Report, s.Bool(false), 1
		v.Args = append(v.Args, x)
		failed.Append(v)
		s.Block = passed
	})
}

// A recordTile is the team's copy of its records in one argument.
type recordTile struct {
	*scheduler
	*record
	pitch   int64    // of a record in the tile
	read    bool     // it is copied in
	written *big.Int // the bytes of a record that are copied out, or nil
	flagged bool     // only for the items that stored something
	rows    [3]affine.Polynomial

	tile, flags  *ir.Value
	start, bytes *ir.Value // in the argument
}

// recordTile decides how a record is moved. It returns nil if there is no safe way.
func (s *scheduler) recordTile(r *record) *recordTile {
	t := &recordTile{scheduler: s, record: r, pitch: r.length, read: r.count(ir.Load) > 0}
	if bank := max(r.unit.Size(), 4); r.length%(2*bank) == 0 {
		t.pitch += bank // an odd number of words spreads a field over the banks
	}
	if start, constant := r.base.Constant(); constant && start < 0 {
		return nil
	}
	if r.count(ir.Store) == 0 {
		return t
	}
	end, possible := s.stored(r)
	if t.flagged, t.written = end.clean, r.whole(); !t.read {
		// A mask has a bit for each unit.
		for t.written = possible; !t.inUnits(); {
			r.unit = [...]ir.Type{2: ir.U8, 4: ir.U16, 8: ir.U32}[r.unit.Size()]
		}
		if end.certain.Cmp(possible) != 0 || t.masked() && r.length > 64*r.unit.Size() {
			return nil
		}
		return t
	}
	for dim, asked := range survey.Dims(s.Func) {
		if dim > 0 && asked {
			_, t.rows[dim], _ = r.base.Linear(s.Leaf(ir.GlobalID, ir.I32, int64(dim)))
			if len(t.rows[dim]) == 0 || t.rows[dim].Has(func(v *ir.Value) bool { return v.Op == ir.GlobalID }) {
				return nil
			}
		}
	}
	return t
}

func (t *recordTile) masked() bool { return t.written != nil && t.written.Cmp(t.whole()) != 0 }

// inUnits reports whether each unit is written wholly or not at all.
func (t *recordTile) inUnits() bool {
	for i := range int(t.length) {
		if t.written.Bit(i) != t.written.Bit(i-i%int(t.unit.Size())) {
			return false
		}
	}
	return true
}

// gains reports whether the tile is reason enough for a team. Wide accesses serve the smallest records as well.
func (t *recordTile) gains() bool {
	return t.written != nil || t.length > tuning.WideBytes && t.count(ir.Load)+int(t.length/tuning.NearBytes) > 2
}

// early computes a polynomial of what the team knows before its items start.
func (t *recordTile) early(p affine.Polynomial) *ir.Value {
	c, copied := t.copier(func(*ir.Value) bool { return true }), affine.Polynomial{}
	for _, term := range p {
		term.Factors = slices.Clone(term.Factors)
		for i, v := range term.Factors {
			term.Factors[i] = c.of(v)
		}
		copied = append(copied, term)
	}
	return t.polynomial(copied)
}

// require has the guard see that the records start in the argument, and that rows which are copied back do not overlap.
func (t *recordTile) require() {
	natural := func(v *ir.Value) { t.Guard.Require(t.Func, v, t.entry, guard.Interval{Hi: 1 << 60}) }
	times := func(bytes *ir.Value, dim int) *ir.Value {
		return t.Binary(ir.Mul, bytes, t.Input(ir.I64, format.Input{Kind: format.GridSize, Dim: dim}))
	}
	natural(t.early(t.base))
	covered := times(t.Int(t.length), 0)
	for dim, step := range t.rows {
		if step != nil {
			natural(covered)
			natural(t.Binary(ir.Sub, t.early(step), covered))
			covered = times(t.early(step), dim)
		}
	}
}

// locate finds the bytes that the team moves: those of its items that are in the range, as far as the argument goes.
func (t *recordTile) locate(number int) {
	size, first := t.length, t.first(0)
	t.tile = t.local("records", number, t.unit, t.plan.Team*int(t.pitch/t.unit.Size()))
	if t.flagged {
		t.flags = t.local("stored", number, ir.U8, t.plan.Team)
	}
	t.start = t.Elem(t.early(t.base), first, size)
	all := t.Binary(ir.Mul, t.Elements(t.object), t.Int(t.object.Elem))
	left := t.Binary(ir.Sub, all, t.Binary(ir.Add, t.early(t.base), t.Binary(ir.Mul, t.Convert(ir.I64, first), t.Int(size))))
	own := t.times(t.Binary(ir.Min, t.exact(ir.Sub, t.size(0), first), t.number(t.plan.Team)), int(size))
	t.bytes = t.Convert(ir.I32, t.Binary(ir.Max, t.Binary(ir.Min, left, t.Convert(ir.I64, own)), t.Int(0)))
}

// redirect has the items work on the tile.
func (t *recordTile) redirect() {
	offsets := map[*ir.Value]affine.Polynomial{}
	for _, f := range t.fields {
		offsets[f.access] = f.offset
	}
	var flagged *ir.Block
	t.Rebuild(func(v *ir.Value) bool { _, ok := offsets[v]; return ok }, func(v *ir.Value) {
		at := t.Elem(t.Int(0), t.thread, t.pitch)
		for _, term := range slices.Backward(offsets[v]) {
			if len(term.Factors) == 0 {
				at = t.Field(at, term.Times)
			} else {
				at = t.Elem(at, t.polynomial(affine.Polynomial{{Times: 1, Factors: term.Factors}}), term.Times)
			}
		}
		if v.Op == ir.Load {
			v.Replace(t.Op(ir.Load, v.Type, t.tile, at))
			return
		}
		if t.Op(ir.Store, ir.Void, t.tile, at, v.Args[2]); t.flagged && flagged != t.Block {
			t.store(t.flags, t.thread, t.Const(ir.U8, 1))
			flagged = t.Block
		}
	})
}

// inWords moves the tile in words if its units are smaller and its bytes allow that, and otherwise in its own units.
// Move is told how many units each thread should have in flight.
func (t *recordTile) inWords(possible bool, move func(unit ir.Type, together int)) {
	if !possible || t.unit.Size() >= 4 {
		move(t.unit, tuning.TeamUnrolling)
		return
	}
	address := t.Convert(ir.I32, t.Op(ir.Address, ir.U64, t.Ref(t.object), t.start))
	words, units := t.Branch(t.Binary(ir.Eq, t.Binary(ir.And, t.Binary(ir.Or, address, t.bytes), t.number(3)), t.number(0)))
	join := t.NewBlock()
	t.Block = words
	move(ir.U32, tuning.TeamUnrolling)
	t.Block.Link(join)
	t.Block = units
	move(t.unit, 1)
	t.Block.Link(join)
	t.Block = join
}

// owner returns the item whose record holds the team's unit number n, and that unit's offset in the tile.
func (t *recordTile) owner(n *ir.Value, unit ir.Type) (item, slot *ir.Value) {
	item = t.Convert(ir.I32, t.Binary(ir.Div, t.Convert(ir.U32, n), t.Const(ir.U32, max(t.length/unit.Size(), 1))))
	padding := int((t.pitch - t.length) / unit.Size())
	return item, t.Elem(t.Int(0), t.plus(n, t.times(item, padding)), unit.Size())
}

func (t *recordTile) copyIn() {
	if t.flagged {
		t.store(t.flags, t.thread, t.Const(ir.U8, 0))
	}
	if !t.read {
		return
	}
	t.inWords(true, func(unit ir.Type, most int) {
		count, _ := t.divide(t.bytes, int(unit.Size()))
		share := int((t.length + unit.Size() - 1) / unit.Size())
		rounds := (share + most - 1) / most
		together := (share + rounds - 1) / rounds
		t.repeat(t.thread, count, together*t.plan.Team, nil, func(first *ir.Value, _ values) values {
			var places, fetched values
			for i := range together {
				// A load that is not needed takes the first unit again, so that no branch holds up the others.
				n := t.plus(first, t.number(i*t.plan.Team))
				from := first
				if i > 0 {
					from = t.Select(t.Binary(ir.Lt, n, count), n, first)
				}
				places, fetched = append(places, from), append(fetched, t.Op(ir.Load, unit, t.Ref(t.object), t.Elem(t.start, from, unit.Size())))
			}
			for i, n := range places {
				_, slot := t.owner(n, unit)
				t.Op(ir.Store, ir.Void, t.tile, slot, fetched[i])
			}
			return nil
		})
	})
}

func (t *recordTile) copyOut() {
	t.inWords(!t.masked() && (!t.flagged || t.length%4 == 0), func(unit ir.Type, _ int) {
		count, _ := t.divide(t.bytes, int(unit.Size()))
		t.repeat(t.thread, count, t.plan.Team, nil, func(n *ir.Value, _ values) values {
			item, slot := t.owner(n, unit)
			wanted := t.Bool(true)
			if t.flagged {
				wanted = t.Binary(ir.Ne, t.load(ir.U8, t.flags, item), t.Const(ir.U8, 0))
			}
			if t.masked() {
				units, mask := int(t.length/unit.Size()), uint64(0)
				for i := range units {
					mask |= uint64(t.written.Bit(i*int(unit.Size()))) << i
				}
				bit := t.Binary(ir.Shr, t.Const(ir.U64, int64(mask)), t.exact(ir.Sub, n, t.times(item, units)))
				wanted = t.Binary(ir.And, wanted, t.Binary(ir.Ne, t.Binary(ir.And, bit, t.Const(ir.U64, 1)), t.Const(ir.U64, 0)))
			}
			t.when(wanted, func() {
				t.Op(ir.Store, ir.Void, t.Ref(t.object), t.Elem(t.start, n, unit.Size()), t.Op(ir.Load, unit, t.tile, slot))
			})
			return nil
		})
	})
}
