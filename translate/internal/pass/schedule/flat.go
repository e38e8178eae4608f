package schedule

import (
	"slices"

	"github.com/gokernel/gokernel/internal/format/guard"
	"github.com/gokernel/gokernel/translate/internal/analysis/affine"
	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/tuning"
)

// A flat is a range of one dimension that a kernel takes for a plane.
//
//	row, column := it.X()/width, it.X()%width
//
// Its teams have tiles of that plane. The runtime knows only the range, so it is told of a smaller tile, and starts
// more teams than there are tiles. The spare ones end at once.
type flat struct {
	width  *ir.Value // a leaf, or an input's conversion
	places [2]values // the values that are the column, and the row
	widths []affine.Polynomial

	size, first [2]*ir.Value // of the plane, and of the team's tile in it
}

// findFlat returns the first way in which the kernel divides its item's place, or nil.
func (s *scheduler) findFlat() *flat {
	place, forms := s.Leaf(ir.GlobalID, ir.I32, 0), affine.Analysis{}
	known := func(v *ir.Value) bool {
		return v.Op == ir.Const || v.Op == ir.Computed || v.Op == ir.Input || v.Op == ir.Convert && v.Args[0].Op == ir.Input
	}
	p := &flat{}
	for v := range s.Values() {
		if x, y, op := s.Guard.Division(s.Func, v); op == ir.Div && x == place && known(y) && (p.width == nil || p.width == y) {
			p.width, p.places[1] = y, append(p.places[1], v)
		}
	}
	if p.width == nil {
		return nil
	}
	for v := range s.Values() {
		if x, y, op := s.Guard.Division(s.Func, v); op == ir.Rem && x == place && y == p.width {
			p.places[0] = append(p.places[0], v)
		} else if v.Op == ir.Sub && v.Type == ir.I32 {
			for _, row := range p.places[1] {
				rest, width, ok := affine.Variable(place).Minus(forms.Of(v)).Linear(row)
				if ok && len(rest) == 0 && len(width) > 0 && !width.Has(func(v *ir.Value) bool { return !known(v) }) {
					p.places[0], p.widths = append(p.places[0], v), append(p.widths, width)
				}
			}
		}
	}
	if p.places[0] == nil {
		return nil
	}
	return p
}

func (p *flat) has(v *ir.Value) bool {
	return p != nil && (slices.Contains(p.places[0], v) || slices.Contains(p.places[1], v))
}

// separate has the column and the row go with an axis each, and the item's place with both.
func (p *flat) separate(d *dependences) {
	d.known[d.Leaf(ir.GlobalID, ir.I32, 0)] = onFirst | onSecond
	for dim, list := range p.places {
		for _, v := range list {
			d.known[v] = onFirst << dim
		}
	}
}

// layOutFlat finds the team's tile, which has those sides, and returns the condition on which it has none.
func (s *scheduler) layOutFlat(sides [2]int) (spare *ir.Value) {
	p, items := s.flat, s.size(0)
	s.plan.Tile[0], s.plan.Threads = sides[0]*sides[1]/tuning.FlatTeams, s.plan.Threads*tuning.FlatTeams
	s.plan.Flat, s.Block, s.Pos = true, s.entry, nil
	require := func(v *ir.Value, lo, hi int64) { s.Guard.Require(s.Func, v, s.entry, guard.Interval{Lo: lo, Hi: hi}) }
	early := func(v *ir.Value) *ir.Value {
		if v.Op == ir.Convert {
			return s.Convert(v.Type, v.Args[0])
		}
		return v
	}
	wide := func(v *ir.Value) *ir.Value { return s.Convert(ir.I64, v) }
	over := func(x, y *ir.Value) *ir.Value { return s.exact(ir.Div, x, s.Binary(ir.Max, y, s.number(1))) }
	pieces := func(x *ir.Value, n int) *ir.Value {
		return s.plus(over(s.plus(x, s.number(-1)), s.number(n)), s.number(1))
	}
	width := early(p.width)
	require(width, 1, maxTrips)
	for _, other := range p.widths {
		require(s.Binary(ir.Sub, s.polynomialOf(other, early), wide(width)), 0, 0)
	}
	p.size = [2]*ir.Value{width, over(items, width)}
	require(s.Binary(ir.Sub, wide(items), s.Binary(ir.Mul, wide(width), wide(p.size[1]))), 0, 0)
	across := pieces(width, sides[0])
	tiles := s.exact(ir.Mul, across, pieces(p.size[1], sides[1]))
	// Those that have a tile are evenly spaced, so that each piece of a long launch has its share of the work.
	apart, team := over(pieces(items, s.plan.Tile[0]), tiles), s.Leaf(ir.GroupID, ir.I32, 0)
	require(apart, 1, maxTrips)
	tile := over(team, apart)
	row := over(tile, across)
	p.first = [2]*ir.Value{s.times(s.exact(ir.Sub, tile, s.exact(ir.Mul, row, across)), sides[0]), s.Binary(ir.Mul, row, s.number(sides[1]))}
	return s.Binary(ir.Or, s.Binary(ir.Ne, s.exact(ir.Mul, tile, apart), team), s.Binary(ir.Le, tiles, tile))
}

// flatAxis is rangeAxis, for the columns or the rows.
func (s *scheduler) flatAxis(dim, length int) *axis {
	p := s.flat
	return &axis{on: onFirst << dim, length: length, variable: p.places[dim][0], bind: func(c *copier, i *ir.Value) *ir.Value {
		place := s.Binary(ir.Min, s.plus(p.first[dim], i), s.plus(p.size[dim], s.number(-1)))
		for _, v := range p.places[dim] {
			c.copies[v] = place
		}
		return s.exact(ir.Sub, s.exact(ir.Sub, p.size[dim], p.first[dim]), i)
	}}
}

// flatPlace returns the place in the range of the item in that column and row.
func (s *scheduler) flatPlace(column, row *ir.Value) *ir.Value {
	return s.plus(s.exact(ir.Mul, row, s.flat.size[0]), column)
}
