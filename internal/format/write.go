package format

import (
	"encoding/base64"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/gokernel/gokernel/internal/format/guard"
)

// An encoder turns structs into records.
type encoder struct {
	labels [dimensions + 1][]string // by space and number; the steps are those of the variant at hand
	steps  []*record                // of all variants
	shared map[[3]string]string     // their labels, by operation and operands
}

// writeKernel describes a valid kernel.
func writeKernel(k *Kernel) string {
	e := &encoder{shared: map[[3]string]string{}}
	e.labels[dimensions] = strings.Split(dimensionNames, "")
	for _, n := range k.Nodes {
		e.label(nodes, n.Name)
	}
	for _, in := range k.Inputs {
		e.label(inputs, inputName(k, in))
	}
	r := e.record("", reflect.ValueOf(*k), 0)
	firstVariant := slices.IndexFunc(r.children, func(r *record) bool { return r.word == "variant" })
	r.children = slices.Insert(r.children, firstVariant, e.steps...)
	return r.text()
}

func (e *encoder) label(s space, name string) {
	if name == "" || strings.Contains(name, repeated) || slices.Contains(e.labels[s], name) {
		name += repeated + strconv.Itoa(len(e.labels[s]))
	}
	e.labels[s] = append(e.labels[s], name)
}

// inputName starts with a letter or an underscore, as no other operand of a step does.
func inputName(k *Kernel, in Input) string {
	switch node := k.Nodes[in.Node].Name; {
	case strings.IndexFunc(in.Name, func(r rune) bool { return r == '_' || unicode.IsLetter(r) }) == 0:
		return in.Name
	case in.Kind == Capacity:
		return "cap(" + node + ")"
	case in.Kind == Length:
		return "len(" + node + ")"
	case in.Kind == GridSize || in.Kind == GroupSize:
		return fmt.Sprintf("%s.%c", in.Kind, dimensionNames[in.Dim])
	case in.Kind == MaxProcs || in.Kind == NumCPU || in.Kind == Scale || in.Kind == Parts || in.Kind == Pass:
		return string(in.Kind)
	case in.Kind == Scalar:
		return fmt.Sprintf("scalar(%s+%d)", node, in.Offset)
	default:
		return fmt.Sprintf("%s(%s)", in.Kind, node)
	}
}

// record encodes the struct s, which has that number in its slice.
func (e *encoder) record(word string, s reflect.Value, number int) *record {
	r := newRecord(word)
	var requires []*record
	if v, ok := s.Interface().(Variant); ok {
		requires = e.guard(v.Guard)
	}
	for _, f := range fieldsOf(s.Type()) {
		v, counts := s.FieldByIndex(f.index), f.counts(s)
		switch {
		case f.option == "label":
			r.add("", e.labels[labelled(s.Type())][number])
		case f.leads():
			r.add("", e.value(v, counts))
		case v.Type() == guardType:
			r.children = append(r.children, requires...)
		case v.Kind() == reflect.Slice && v.Len() == 0:
		case v.IsZero() && (counts == plain || f.option == "node"):
		case v.Type() == bytesType:
			r.children = append(r.children, newRecord(f.name, base64.RawStdEncoding.EncodeToString(v.Bytes())))
		case f.nested:
			for i := range v.Len() {
				if element := v.Index(i); element.Kind() == reflect.Struct {
					r.children = append(r.children, e.record(f.name, element, i))
				} else {
					r.children = append(r.children, newRecord(f.name, element.String()))
				}
			}
		case v.Kind() == reflect.Bool:
			r.add("", f.name)
		default:
			r.add(f.name, e.value(v, counts))
		}
	}
	return r
}

// labelled returns the space of a struct that has a label.
func labelled(t reflect.Type) space {
	if t == reflect.TypeFor[Node]() {
		return nodes
	}
	return inputs
}

func (e *encoder) value(v reflect.Value, counts space) string {
	var parts []string
	switch {
	case v.Type() == messageType:
		for _, part := range v.Interface().([]Part) {
			if parts = append(parts, strings.ReplaceAll(part.Text, "{", "{{")); part.Kind != "" {
				parts = append(parts, "{"+string(part.Kind)+part.Verb+"}")
			}
		}
		return strings.Join(parts, "")
	case v.Type() == dimsType:
		for i, name := range e.labels[dimensions] {
			if v.Index(i).Bool() {
				parts = append(parts, name)
			}
		}
		return strings.Join(parts, "")
	case v.Kind() == reflect.String:
		return v.String()
	case v.CanInt() && counts == plain:
		return strconv.FormatInt(v.Int(), 10)
	case v.CanInt():
		return e.labels[counts][v.Int()]
	}
	for i := range v.Len() {
		parts = append(parts, strings.ReplaceAll(e.value(v.Index(i), counts), ",", ",,"))
	}
	return strings.Join(parts, ",")
}

// guard labels a variant's steps, adds those that no other variant has had, and returns its requirements.
func (e *encoder) guard(p guard.Program) (requires []*record) {
	labels := make([]string, len(p))
	for i, s := range p {
		switch op, a, b := s[0], s[1], s[2]; op {
		case guard.Const:
			labels[i] = interval(a, b)
		case guard.Input:
			labels[i] = e.labels[inputs][a]
		case guard.Require:
			labels[i] = labels[a]
			requires = append(requires, newRecord("require", labels[a], "in", labels[b]))
		default:
			name, ok := operations[op]
			if !ok {
				panic(fmt.Sprintf("format: the guard's operation %d has no wire name", op))
			}
			step := [3]string{name, labels[a], labels[b]}
			if e.shared[step] == "" {
				e.shared[step] = "%" + strconv.Itoa(len(e.steps)+1)
				e.steps = append(e.steps, newRecord("step", e.shared[step], "=", name, labels[a], labels[b]))
			}
			labels[i] = e.shared[step]
		}
	}
	e.labels[steps] = labels
	return requires
}

func interval(lo, hi int64) string {
	if lo == hi {
		return strconv.FormatInt(lo, 10)
	}
	bound := func(n int64) string {
		switch n {
		case math.MinInt64:
			return "min"
		case math.MaxInt64:
			return "max"
		}
		return strconv.FormatInt(n, 10)
	}
	return "[" + bound(lo) + "," + bound(hi) + "]"
}
