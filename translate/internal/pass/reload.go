package pass

import (
	"github.com/gokernel/gokernel/translate/internal/analysis/affine"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

// shareLoads removes the loads of unwritten memory that their block has made already. Neighbouring items of a stencil
// reach one element by different arithmetic, such as (y+1)*w and y*w + w.
func shareLoads(f *ir.Func, unwritten func(*ir.Object) bool) {
	type element struct {
		object *ir.Object
		typ    ir.Type
		offset string
	}
	forms := affine.Analysis{}
	for _, b := range f.Blocks {
		loaded := map[element]*ir.Value{}
		for _, v := range b.Values {
			if v.Op != ir.Load || v.Accessed() == nil || !unwritten(v.Accessed()) {
				continue
			}
			if e := (element{v.Accessed(), v.Type, forms.Of(v.Args[1]).Key()}); loaded[e] != nil {
				v.Replace(loaded[e])
			} else {
				loaded[e] = v
			}
		}
	}
	f.Resolve()
}
