package lower

import (
	"encoding/binary"
	"go/types"

	"github.com/gokernel/gokernel/translate/internal/hostmem"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

// A datum is the bytes of a constant, and the objects that its pointers name.
type datum struct {
	bytes []byte
	refs  map[int64]*ir.Object
}

func newDatum(size int64) datum { return datum{make([]byte, size), map[int64]*ir.Object{}} }

// encode returns the bytes of a value that is made of constants.
func (l *Lowering) encode(t types.Type, v val) datum {
	d := newDatum(l.layout(t).Size)
	for _, s := range l.layout(t).Scalars {
		if s.Type == ir.Ptr {
			if v[0].Obj != nil {
				d.refs[s.Offset] = v[0].Obj
			}
			v = v[1:]
		}
		copy(d.bytes[s.Offset:][:s.Type.Size()], binary.LittleEndian.AppendUint64(nil, uint64(v[0].Int)))
		v = v[1:]
	}
	return d
}

func (l *Lowering) constantOf(name string, t types.Type, d datum) *ir.Object {
	o := l.newConstant(name, t, d.bytes)
	o.Refs = d.refs
	return o
}

func (l *Lowering) newConstant(name string, t types.Type, data []byte) *ir.Object {
	return l.NewObject(ir.Object{
		Space: ir.Constant, Name: name, Go: t, Elem: 1, Count: int64(len(data)), Data: data, ReadOnly: hostmem.WritesVariable(name),
	})
}
