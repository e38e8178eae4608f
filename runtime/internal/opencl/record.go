package opencl

import (
	"encoding/binary"
	"errors"
	"math"
	"strconv"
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

// value reads a value and shows it.
func (r *reader) value(kind format.PartKind) string {
	complexOf := func(re, im string) string {
		if im[0] != '-' && im[0] != '+' {
			im = "+" + im
		}
		return "(" + re + im + "i)"
	}
	switch kind {
	case format.Int:
		return strconv.FormatInt(int64(r.word()), 10)
	case format.Uint:
		return strconv.FormatUint(r.word(), 10)
	case format.Bool:
		return strconv.FormatBool(r.word() != 0)
	case format.Float32:
		return strconv.FormatFloat(float64(r.float32()), 'g', -1, 32)
	case format.Float:
		return strconv.FormatFloat(r.float64(), 'g', -1, 64)
	case format.Complex64:
		return complexOf(r.value(format.Float32), r.value(format.Float32))
	case format.Complex128:
		return complexOf(r.value(format.Float), r.value(format.Float))
	case format.String:
		return string(r.bytes(r.word()))
	}
	return ""
}

// record reads one record, whose Message may be a print's text. It returns nil if there is none.
func (r *reader) record(kernels []*device.Kernel) (*device.Fault, error) {
	number := r.word()
	if number == 0 {
		return nil, nil
	}
	launch := r.word()
	if launch >= uint64(len(kernels)) || number > uint64(len(kernels[launch].Sites)) {
		return nil, errRecord
	}
	k := kernels[launch]
	site := &k.Sites[number-1]
	f := &device.Fault{Kernel: k.Name, File: k.Path(site), Line: site.Line}
	f.Item = kernel.Dim{X: int(r.word()), Y: int(r.word()), Z: int(r.word())}
	parts := site.Parts
	if first := *r; site.Negative != nil && int64(first.word()) < 0 {
		parts = site.Negative
	}
	var text strings.Builder
	for _, p := range parts {
		text.WriteString(p.Text + r.value(p.Kind))
	}
	if f.Message = text.String(); r.short {
		return nil, errRecord
	}
	return f, nil
}
