package opencl

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/gokernel/gokernel/internal/cl"
	"github.com/gokernel/gokernel/internal/region"
	"github.com/gokernel/gokernel/runtime/internal/args"
	"github.com/gokernel/gokernel/runtime/internal/device"
)

// Local is the argument for a local pointer: a number of bytes.
type Local int

// A param is a raw kernel's parameter, as the driver describes it.
type param struct {
	name, typ string
	space     int64
	constant  bool
	size      uintptr // of a struct or typedef that is passed by value, if the driver would tell
}

// scalars holds the kinds of Go type that stand for each of OpenCL's.
var scalars = map[string][]reflect.Kind{
	"char": {reflect.Int8}, "uchar": {reflect.Uint8},
	"short": {reflect.Int16}, "ushort": {reflect.Uint16}, "half": {reflect.Uint16},
	"int": {reflect.Int32}, "uint": {reflect.Uint32},
	"long": {reflect.Int64, reflect.Int}, "ulong": {reflect.Uint64, reflect.Uint, reflect.Uintptr},
	"float": {reflect.Float32, reflect.Complex64}, "double": {reflect.Float64, reflect.Complex128},
}

// Bind checks values against the parameters of the kernel of that name, and returns the call.
func (p *Program) Bind(name string, grid device.Box, values []reflect.Value) (*Call, error) {
	i := slices.IndexFunc(p.kernels, func(k *rawKernel) bool { return k.info.Name == name })
	if i < 0 {
		var names []string
		for _, k := range p.kernels {
			names = append(names, k.info.Name)
		}
		return nil, fmt.Errorf("the program has no such kernel; it has %q", names)
	}
	k := p.kernels[i]
	if len(values) != len(k.params) {
		return nil, fmt.Errorf("it takes %d arguments, and was given %d", len(k.params), len(values))
	}
	if k.group[0] != 0 && grid.Group[0] == 0 {
		grid = grid.WithGroup(k.group[:])
	}
	if err := grid.Validate(); err != nil {
		return nil, err
	}
	if k.group[0] != 0 && grid.Group != k.group {
		return nil, fmt.Errorf("it requires groups of %v, and was given %v", k.group, grid.Group)
	}
	c := &Call{kernel: k, grid: grid, arguments: make([]argument, len(values))}
	for i, param := range k.params {
		span := args.Span{Node: &args.Node{Name: param.name, Direct: true}}
		if err := param.bind(values[i], &c.arguments[i], &span); err != nil {
			given := "nil"
			if values[i].IsValid() {
				given = values[i].Type().String()
			}
			return nil, fmt.Errorf("argument %s is %s, which does not fit %s: %w", param.name, given, param.typ, err)
		}
		c.Args.Spans = append(c.Args.Spans, span)
	}
	return c, nil
}

func (p param) bind(v reflect.Value, a *argument, span *args.Span) error {
	switch {
	case strings.HasPrefix(p.typ, "image") && strings.HasSuffix(p.typ, "_t") || p.typ == "sampler_t":
		return errors.New("images and samplers are not supported")
	case p.space == cl.SpaceLocal:
		if !v.IsValid() || v.Type() != reflect.TypeFor[Local]() || v.Int() < 0 {
			return errors.New("a local pointer takes a runtime.LocalBytes that is not negative")
		}
		*a = localArgument(int(v.Int()))
		return nil
	case p.space == cl.SpacePrivate:
		if !v.IsValid() || v.Type() == reflect.TypeFor[Local]() || v.Type().Size() == 0 {
			return errors.New("pass a value")
		}
		own := reflect.New(v.Type())
		own.Elem().Set(v)
		a.bytes = region.Range{Ptr: own.UnsafePointer(), Size: v.Type().Size()}.Bytes()
		return p.check(v.Type(), true)
	case v.Kind() == reflect.Slice:
		span.Len = v.Len()
	case v.Kind() == reflect.Pointer && !v.IsNil():
		span.Len = 1
	default:
		return errors.New("pass a slice, or a pointer that is not nil")
	}
	element := v.Type().Elem()
	span.Range = region.Range{Ptr: v.UnsafePointer(), Size: uintptr(span.Len) * element.Size()}
	span.Read, span.Written = true, !p.constant && p.space != cl.SpaceConstant
	return p.check(element, false)
}

// scalar splits the name of the parameter's type, or of what it points to: "float4" is "float" and "4".
func (p param) scalar() (name, lanes string) {
	whole := strings.ReplaceAll(strings.TrimRight(p.typ, "* "), "unsigned ", "u")
	name = strings.TrimRight(whole, "0123456789")
	return name, whole[len(name):]
}

// check compares a value's or an element's type with the parameter's. A struct's or typedef's fields are not known.
func (p param) check(t reflect.Type, whole bool) error {
	if region.HasPointers(t) {
		return errors.New("it holds pointers")
	}
	if p.size != 0 && t.Size() != p.size {
		return fmt.Errorf("it has %d bytes, not %d", t.Size(), p.size)
	}
	scalar, suffix := p.scalar()
	kinds, known := scalars[scalar]
	if !known {
		return nil
	}
	leaf := t
	for leaf.Kind() == reflect.Array {
		leaf = leaf.Elem()
	}
	if !slices.Contains(kinds, leaf.Kind()) {
		return fmt.Errorf("in Go, %s is %v", scalar, kinds[0])
	}
	size := leaf.Size()
	if leaf.Kind() == reflect.Complex64 || leaf.Kind() == reflect.Complex128 {
		size /= 2
	}
	lanes := map[string]uintptr{"": 1, "2": 2, "3": 4, "4": 4, "8": 8, "16": 16}[suffix]
	if (whole || suffix == "3" && t.Size() == 3*size) && t.Size() != lanes*size {
		return fmt.Errorf("it has %d bytes, not %d", t.Size(), lanes*size)
	}
	return nil
}
