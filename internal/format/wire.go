package format

import (
	"reflect"
	"strings"
	"sync"

	"github.com/gokernel/gokernel/internal/format/guard"
)

// A space is what a number counts. A file has the names of those things, and not the numbers.
type space int

const (
	plain space = iota // it is written as a number
	nodes
	inputs
	steps
	dimensions
)

const dimensionNames = "xyz"

// A field is a struct's field, as its wire tag describes it.
type field struct {
	index        []int
	name, option string
	nested       bool // it is records, and not an attribute
}

func (f field) leads() bool { return f.option == "first" || f.option == "label" }

// counts returns what the field's numbers count in the struct s.
func (f field) counts(s reflect.Value) space {
	switch f.option {
	case "node":
		return nodes
	case "step":
		return steps
	case "index":
		return paramKinds[s.Interface().(Param).Kind]
	}
	return plain
}

var (
	guardType   = reflect.TypeFor[guard.Program]()
	messageType = reflect.TypeFor[[]Part]()
	bytesType   = reflect.TypeFor[[]byte]()
	dimsType    = reflect.TypeFor[[3]bool]()

	fieldCache sync.Map // of []field, by reflect.Type
)

// fieldsOf returns a struct's fields, the one that leads first.
func fieldsOf(t reflect.Type) []field {
	if cached, ok := fieldCache.Load(t); ok {
		return cached.([]field)
	}
	var fields []field
	for _, declared := range reflect.VisibleFields(t) {
		if declared.Anonymous {
			continue
		}
		tag, ok := declared.Tag.Lookup("wire")
		if !ok {
			panic("format: " + t.Name() + "." + declared.Name + " has no wire tag")
		}
		f := field{index: declared.Index}
		f.name, f.option, _ = strings.Cut(tag, ",")
		if t := declared.Type; t.Kind() == reflect.Slice && t != messageType {
			f.nested = t == guardType || t == bytesType || t.Elem().Kind() == reflect.Struct || t.Elem().Kind() == reflect.String
		}
		if f.leads() {
			fields = append([]field{f}, fields...)
		} else {
			fields = append(fields, f)
		}
	}
	fieldCache.Store(t, fields)
	return fields
}

// operations names each step that has operands. Const, Input and Require have forms of their own.
var operations = map[guard.Op]string{
	guard.Add: "add", guard.Sub: "sub", guard.Mul: "mul", guard.Div: "div", guard.Rem: "rem",
	guard.Shl: "shl", guard.Shr: "shr", guard.And: "and", guard.Or: "or", guard.Xor: "xor",
	guard.Min: "min", guard.Max: "max", guard.Union: "union", guard.Meet: "meet",
	guard.AtLeast: "atleast", guard.AtMost: "atmost", guard.Above: "above", guard.Below: "below", guard.Except: "except",
	guard.Fit: "fit", guard.IfNatural: "ifnatural", guard.Log2: "log2", guard.Reciprocal: "reciprocal",
}

// repeated parts a label from the number that makes it unique.
const repeated = "#"
