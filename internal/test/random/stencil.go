package random

import (
	"fmt"
	"strings"
)

// stencil writes a weighted sum, or an extreme, of an item's neighbours.
func (e *everyday) stencil() {
	dims, radius := pick(e.writer, 1, 2, 2, 3), pick(e.writer, 1, 1, 2)
	if e.Everyday.Flat = dims > 1 && e.sometimes(2, "coordinates from a flat index"); e.Everyday.Flat {
		e.line("x, y, z = %s", pick(e.writer, "x%w, x/w%h, x/(w*h)", "x-x/w*w, x/w%h, x/w/h", []string{"x%w, x/w, 0", "x%w, x%(w*h)/w, x/(w*h)"}[dims-2]))
	}
	e.begin(dims)
	typ := e.numberType()
	in, out := e.slice(typ, items), e.slice(e.main, items)+"[cell]"
	// each fills in a template for every dimension, with $C for the coordinate, $S for the size and $O for an offset.
	each := func(template string, offsets [3]string) (list []string) {
		for dim := range dims {
			list = append(list, fill(template, "$C", "xyz"[dim:][:1], "$S", "whd"[dim:][:1], "$O", offsets[dim], "$R", fmt.Sprint(radius)))
		}
		return list
	}
	coordinate, inside, closing := "($C+$O)", "", ""
	copyEdge := func() string { return out + " = " + e.as(e.main, term{text: in + "[cell]", typ: typ}) }
	e.choose(
		choice{"return at the edge", 5, func() {
			e.block("if "+strings.Join(each("$C < $R || $C >= $S-$R", [3]string{}), " || "), func() {
				if e.oneIn(2) {
					e.line("%s", copyEdge())
				}
				e.line("return")
			})
		}},
		choice{"branch to the inside", 3, func() {
			e.line("if %s {", strings.Join(each(pick(e.writer, "$C >= $R && $C < $S-$R", "$C-$R >= 0 && $C+$R < $S"), [3]string{}), " && "))
			if closing = "}"; e.oneIn(2) {
				closing = fmt.Sprintf("} else { %s }", copyEdge())
			}
		}},
		choice{"clamp at the edge", 3, func() { coordinate = "min(max($C+$O, 0), $S-1)" }},
		choice{"wrap at the edge", 1, func() { coordinate = "(($C+$O+$R*$S)%$S)" }},
		choice{"neighbour under a condition", 2, func() { inside = "$C+$O >= 0 && $C+$O < $S" }},
		choice{"padded input", 1, func() {
			in, coordinate = e.slice(typ, fmt.Sprintf("%s+%d*(w*h+w+1)", items, 2*radius)), "($C+$O+$R)"
		}},
	)
	relative, step := coordinate == "($C+$O)" && e.oneIn(2), pick(e.writer, "sum += $V", "sum += $V", "sum -= $T($V*2)", "sum = max(sum, $V)")
	tap := func(offsets [3]string) {
		c := append(each(coordinate, offsets), "0", "0")
		index := fmt.Sprintf("(%s*h+%s)*w+%s", c[2], c[1], c[0])
		if relative {
			index = fmt.Sprintf("cell+%s*w*h+%s*w+%s", offsets[2], offsets[1], offsets[0])
		}
		text := fill(step, "$V", e.as(e.main, term{text: in + "[" + index + "]", typ: typ}), "$T", e.main)
		if inside != "" {
			text = fmt.Sprintf("if %s { %s }", strings.Join(each(inside, offsets), " && "), text)
		}
		e.line("%s", text)
	}
	e.line("var sum %s", e.main)
	offsets := [3]string{"0", "0", "0"}
	if e.sometimes(2, "neighbours in loops") {
		looped := min(dims, 2)
		for dim := range looped {
			offsets[dim] = e.name("o")
			header := "for $O := -$R; $O <= $R; $O++ {"
			if e.sometimes(2, "window around a coordinate") {
				header = pick(e.writer, "for c := $C-$R; c <= $C+$R; c++ {", "for c := $C+$R; c > $C-$R-1; c-- {", "for c := $C-$R; c < $C+$R+1; c += 2 {",
					"for c := max($C-$R, 0); c <= min($C+$R, $S-1); c++ {", "for c := min($C+$R, $S-1); c >= max(0, $C-$R); c-- {") + " $O := c - $C"
			}
			e.line("%s", each(header, offsets)[dim])
		}
		tap(offsets)
		e.line("%s", strings.Repeat("}", looped))
	} else {
		for range 2 + e.IntN(6) {
			for dim := range dims {
				offsets[dim] = fmt.Sprintf("(%d)", pick(e.writer, 0, -radius, radius, e.IntN(2*radius+1)-radius))
			}
			tap(offsets)
		}
	}
	if e.sometimes(8, "check in a stencil") {
		e.gather(items, "cell")
	}
	e.line("%s = %s", out, e.join(e.main, term{"sum", e.main, true}))
	e.line("%s", closing)
}
