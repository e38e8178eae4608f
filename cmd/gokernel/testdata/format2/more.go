package format2

import (
	"github.com/gokernel/gokernel/cmd/gokernel/testdata/format2/palette"
	"github.com/gokernel/gokernel/kernel"
)

type picture struct {
	pixels        []int32
	width, stride int
}

//gokernel:kernel
func paint(it kernel.Item, p *picture, rows int) {
	p.pixels[it.X()/rows*p.stride+it.X()%rows] = palette.Shade(it.X()) * int32(p.width)
}

//gokernel:kernel
func complain(it kernel.Item, x float32, loud bool) {
	if loud {
		println("x is", x)
	}
	panic("a {brace} and a \"quote\"")
}
