package schedule

import "github.com/gokernel/gokernel/translate/internal/ir"

// frontLanes is the fewest lanes that an item has. Those of all items are the team's first threads.
const frontLanes = 8

// Lanes are the threads of a team that share an item.
type lanes struct {
	count, items *ir.Value // lanes of an item, and items of the team
	lane, item   *ir.Value // the thread's
	source       *ir.Value // the item whose results the thread takes

	// The threads from one item's first lane to the next item's, and from each of its front lanes to the next.
	pitch, spacing int
}

// rowLanes puts an item's lanes side by side, so that they read a row together. The team has 1 << scale items.
func (s *scheduler) rowLanes(scale *ir.Value) (t lanes) {
	rest, low := s.divide(s.thread, frontLanes)
	high, item := s.divideBy(rest, scale)
	return lanes{
		count: s.exact(ir.Shr, s.number(s.plan.Team), scale), items: s.exact(ir.Shl, s.number(1), scale),
		lane: s.plus(s.times(high, frontLanes), low), item: item, source: item, pitch: frontLanes, spacing: 1,
	}
}

// columnLanes puts the items side by side, so that they read adjacent columns together.
func (s *scheduler) columnLanes(items int) lanes {
	lane, item := s.divide(s.thread, items)
	return lanes{count: s.number(s.plan.Team / items), items: s.number(items), lane: lane, item: item, source: item, pitch: 1, spacing: items}
}

// wholeTeam makes the team the lanes of one item.
func (s *scheduler) wholeTeam() lanes { return s.rowLanes(s.number(0)) }

// allReduce merges the lanes' values, and gives every lane the result.
func (s *scheduler) allReduce(t lanes, own values, merge func(x, y values) values) values {
	put := func(use string, list values) {
		for i, v := range list {
			s.store(s.local(use, i, v.Type, s.plan.Team), s.thread, v)
		}
	}
	get := func(use string, thread *ir.Value) (list values) {
		for i, v := range own {
			list = append(list, s.load(v.Type, s.local(use, i, v.Type, s.plan.Team), thread))
		}
		return list
	}
	// Each array is read before the barrier that follows the writes to the other, so the next call can use them again.
	put("parts", own)
	s.barrier()
	front := s.times(t.items, frontLanes)
	s.when(s.Binary(ir.Lt, s.thread, front), func() {
		_, merged := s.repeatBy(s.plus(s.thread, front), s.number(s.plan.Team), front, own, func(i *ir.Value, sum values) values {
			return merge(sum, get("parts", i))
		})
		put("totals", merged)
	})
	s.barrier()
	base := s.times(t.source, t.pitch)
	_, merged := s.repeat(s.number(1), s.number(frontLanes), 1, get("totals", base), func(i *ir.Value, sum values) values {
		return merge(sum, get("totals", s.plus(base, s.times(i, t.spacing))))
	})
	return merged
}

// broadcast gives every lane the first's values.
func (s *scheduler) broadcast(t lanes, own values) (list values) {
	array := func(i int) *ir.Value { return s.local("results", i, own[i].Type, s.plan.Team/frontLanes) }
	s.barrier()
	s.when(s.Binary(ir.Eq, t.lane, s.number(0)), func() {
		for i, v := range own {
			s.store(array(i), t.item, v)
		}
	})
	s.barrier()
	for i, v := range own {
		list = append(list, s.load(v.Type, array(i), t.source))
	}
	return list
}
