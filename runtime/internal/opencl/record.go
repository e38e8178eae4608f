package opencl

import (
	"encoding/binary"
	"errors"
	"math"
	"strings"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/kernel"
	"github.com/gokernel/gokernel/runtime/internal/device"
)

var errRecord = errors.New("the device returned a damaged record; a raw kernel or the driver has overwritten it")

// A reader takes words from records. Past their end it gives zeros, and notes that.
type reader struct {
	data  []byte
	short bool
	site  *format.Site // of the latest record
}

func (r *reader) bytes(n uint64) []byte {
	padded := (n + 7) &^ 7
	if n > format.MaxString || padded > uint64(len(r.data)) {
		r.short = true
		return make([]byte, 8)
	}
	b := r.data[:n]
	r.data = r.data[padded:]
	return b
}

func (r *reader) word() uint64     { return binary.LittleEndian.Uint64(r.bytes(8)) }
func (r *reader) float32() float32 { return math.Float32frombits(uint32(r.word())) }
func (r *reader) float64() float64 { return math.Float64frombits(r.word()) }

func (r *reader) value(kind format.PartKind) any {
	switch kind {
	case format.Int:
		return int64(r.word())
	case format.Uint:
		return r.word()
	case format.Bool:
		return r.word() != 0
	case format.Float32:
		return r.float32()
	case format.Float:
		return r.float64()
	case format.Complex64:
		return complex(r.float32(), r.float32())
	case format.Complex128:
		return complex(r.float64(), r.float64())
	case format.String:
		return string(r.bytes(r.word()))
	}
	return nil
}

// record reads one record, whose Message may be a print's text. It returns nil if there is none.
func (r *reader) record(kernels []*device.Kernel) (*device.Fault, error) {
	number := r.word()
	if number == 0 {
		return nil, nil
	}
	launch := r.word()
	launch, caller := launch&(1<<format.CallerShift-1), launch>>format.CallerShift
	if launch >= uint64(len(kernels)) || max(number, caller) > uint64(len(kernels[launch].Sites)) {
		return nil, errRecord
	}
	k := kernels[launch]
	site := &k.Sites[number-1]
	place := site
	if r.site = site; site.Line == 0 && caller != 0 {
		place = &k.Sites[caller-1]
	}
	f := &device.Fault{Kernel: k.Name, File: k.Path(place), Line: place.Line}
	f.Item = kernel.Dim{X: int(r.word()), Y: int(r.word()), Z: int(r.word())}
	parts := site.Parts
	if first := *r; site.Negative != nil && int64(first.word()) < 0 {
		parts = site.Negative
	}
	var text strings.Builder
	for _, p := range parts {
		text.WriteString(p.Show(r.value(p.Kind)))
	}
	if f.Message = text.String(); r.short {
		return nil, errRecord
	}
	return f, nil
}
