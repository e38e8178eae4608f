package corpus

import (
	"fmt"
	"reflect"

	"corpus/locked"

	"github.com/gokernel/gokernel/kernel"
)

//gokernel:kernel
func triesHeldLocks(it kernel.Item, out [][3]bool) { out[it.X()] = locked.Readable() }

// A printTally counts how often it is printed.
type printTally struct{ n *int }

func (t printTally) String() string { *t.n++; return "tally" }

//gokernel:kernel
func dropsTextOfAny(it kernel.Item, v any, out []bool) { out[0] = fmt.Errorf("%v", v) != nil }

//gokernel:kernel
func dropsTextOfStringer(it kernel.Item, v fmt.Stringer, out []bool) {
	out[0] = fmt.Errorf("%v", v) != nil
}

//gokernel:kernel
func dropsTextOfParts(it kernel.Item, list []any, p *struct{ V any }, wrapped any, out []bool) {
	var inner any = [1]any{wrapped}
	out[0] = fmt.Errorf("%v %v %v", list, p, inner) != nil
}

//gokernel:kernel
func dropsTextOfList(it kernel.Item, list []any, out []bool) {
	out[0] = fmt.Errorf("%v", list...) != nil
}

// PrintLabel is printed by a showsLabel.
var PrintLabel fmt.Stringer

type showsLabel struct{}

func (showsLabel) String() string { return PrintLabel.String() }

//gokernel:kernel
func dropsTextOfVariable(it kernel.Item, out []bool) { out[0] = fmt.Errorf("%v", showsLabel{}) != nil }

//gokernel:kernel
func dropsTextOfReflected(it kernel.Item, v any, out []bool) {
	out[0] = fmt.Errorf("%v", reflect.ValueOf(v)) != nil
}

type printOptions struct {
	Limit int
	extra any
}

//gokernel:kernel
func dropsTextOfUnexported(it kernel.Item, o *printOptions, out []bool) {
	out[0] = fmt.Errorf("%v", o) != nil
}
