package format

import (
	"encoding/base64"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/gokernel/gokernel/internal/format/guard"
)

// A decoder turns records into structs. It goes on after an error, and keeps the first.
type decoder struct {
	numbers [dimensions + 1]map[string]int // by space and label; the steps are those of all
	all     guard.Program                  // the steps that variants share

	// Of the variant at hand:
	guard  guard.Program
	copies map[int]int // its numbers for the steps of all

	err error
}

func (d *decoder) fail(err error) {
	if d.err == nil {
		d.err = err
	}
}

func readKernel(text string) (*Kernel, error) {
	r, err := parseRecords(text)
	if err != nil {
		return nil, err
	}
	d := &decoder{numbers: [...]map[string]int{nodes: {}, inputs: {}, steps: {}, dimensions: {"x": 0, "y": 1, "z": 2}}}
	r.children = slices.DeleteFunc(r.children, func(r *record) bool {
		switch r.word {
		case "node":
			d.numbers[nodes][d.values(r, 1)[0]] = len(d.numbers[nodes])
		case "input":
			d.numbers[inputs][d.values(r, 1)[0]] = len(d.numbers[inputs])
		case "step":
			d.step(r)
		}
		return r.word == "step"
	})
	k := new(Kernel)
	d.record(r, reflect.ValueOf(k).Elem())
	return k, d.err
}

// values returns the n values that a record starts with.
func (d *decoder) values(r *record, n int) []string {
	values := make([]string, n)
	for i := range values {
		if i >= len(r.attributes) || r.attributes[i].name != "" {
			d.fail(damaged("a record %s is incomplete", r.word))
			break
		}
		values[i] = r.attributes[i].value
	}
	return values
}

// only returns the n values of a record that has nothing else to it.
func (d *decoder) only(r *record, n int) []string {
	values := d.values(r, n)
	d.record(&record{r.word, r.attributes[min(n, len(r.attributes)):], r.children}, reflect.ValueOf(new(struct{})).Elem())
	return values
}

// record decodes into the struct s.
func (d *decoder) record(r *record, s reflect.Value) {
	fields, attributes := fieldsOf(s.Type()), r.attributes
	if len(fields) > 0 && fields[0].leads() {
		value := d.values(r, 1)[0]
		if i := strings.LastIndex(value, repeated); i >= 0 && fields[0].option == "label" {
			value = value[:i]
		}
		d.value(value, s.FieldByIndex(fields[0].index), plain)
		fields, attributes = fields[1:], attributes[min(1, len(attributes)):]
	}
	find := func(what, name string, nested bool) (field, bool) {
		i := slices.IndexFunc(fields, func(f field) bool { return f.name == name && f.nested == nested })
		if i >= 0 {
			return fields[i], true
		}
		if !optional(name) {
			d.fail(unknown(what, name))
		}
		return field{}, false
	}
	variant, _ := reflect.TypeAssert[*Variant](s.Addr())
	if variant != nil {
		d.guard, d.copies = nil, map[int]int{}
	}
	for _, a := range attributes {
		if a.name == "" {
			a = attribute{a.value, "true"}
		}
		if f, ok := find("attribute", a.name, false); ok {
			d.value(a.value, s.FieldByIndex(f.index), f.counts(s))
		}
	}
	for _, child := range r.children {
		if f, ok := find("record", child.word, true); ok {
			d.child(child, s.FieldByIndex(f.index))
		}
	}
	if variant != nil {
		variant.Guard = d.guard
	}
}

// child adds a record to the slice v.
func (d *decoder) child(r *record, v reflect.Value) {
	switch v.Type() {
	case guardType:
		values := d.only(r, 3)
		a, b := d.number(values[0], steps), d.number(values[2], steps)
		d.guard = append(d.guard, guard.Step{guard.Require, int64(a), int64(b)})
	case bytesType:
		data, err := base64.RawStdEncoding.DecodeString(d.only(r, 1)[0])
		if v.SetBytes(data); err != nil {
			d.fail(damaged("%s: %v", r.word, err))
		}
	default:
		v.Grow(1)
		v.SetLen(v.Len() + 1)
		if last := v.Index(v.Len() - 1); last.Kind() == reflect.Struct {
			d.record(r, last)
		} else {
			last.SetString(d.only(r, 1)[0])
		}
	}
}

func (d *decoder) value(text string, v reflect.Value, counts space) {
	switch to := v.Addr().Interface().(type) {
	case *[]Part:
		*to = d.message(text)
	case *[3]bool:
		for _, name := range text {
			to[d.number(string(name), dimensions)] = true
		}
	case *bool:
		if *to = true; text != "true" {
			d.fail(unknown("flag's value", text))
		}
	case *InputKind:
		if *to = InputKind(text); !slices.Contains(InputKinds, *to) {
			d.fail(unknown("kind of input", text))
		}
	case *ParamKind:
		*to = ParamKind(text)
		if _, ok := paramKinds[*to]; !ok {
			d.fail(unknown("kind of parameter", text))
		}
	default:
		switch {
		case v.Kind() == reflect.String:
			v.SetString(text)
		case v.CanInt() && counts == plain:
			v.SetInt(d.integer(text))
		case v.CanInt():
			v.SetInt(int64(d.number(text, counts)))
		default:
			d.list(text, v, counts)
		}
	}
}

// list decodes a slice or an array. Two commas are one that belongs to a label.
func (d *decoder) list(text string, v reflect.Value, counts space) {
	texts := strings.Split(strings.ReplaceAll(text, ",,", "\x00"), ",")
	if v.Kind() == reflect.Slice {
		v.Set(reflect.MakeSlice(v.Type(), len(texts), len(texts)))
	}
	if v.Len() != len(texts) {
		d.fail(damaged("%q is not %d numbers", text, v.Len()))
		return
	}
	for i, text := range texts {
		d.value(strings.ReplaceAll(text, "\x00", ","), v.Index(i), counts)
	}
}

func (d *decoder) message(text string) (parts []Part) {
	var part Part
	for text != "" {
		before, rest, found := strings.Cut(text, "{")
		part.Text += before
		if text = rest; strings.HasPrefix(text, "{") {
			part.Text, text = part.Text+"{", text[1:]
		} else if found {
			kind, rest, _ := strings.Cut(text, "}")
			if i := strings.IndexByte(kind, '%'); i >= 0 {
				kind, part.Verb = kind[:i], kind[i:]
			}
			if part.Kind = PartKind(kind); !slices.Contains(partKinds, part.Kind) {
				d.fail(unknown("kind of value", kind))
			}
			parts, part, text = append(parts, part), Part{}, rest
		}
	}
	if part.Text != "" || parts == nil {
		parts = append(parts, part)
	}
	return parts
}

func (d *decoder) integer(text string) int64 {
	switch text {
	case "min":
		return math.MinInt64
	case "max":
		return math.MaxInt64
	}
	n, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		d.fail(damaged("%q is not a number", text))
	}
	return n
}

// number returns what a label stands for. A step joins the variant's guard, if it is not there yet.
func (d *decoder) number(label string, counts space) int {
	if counts == steps {
		return d.copyStep(d.operand(label))
	}
	n, ok := d.numbers[counts][label]
	if !ok {
		d.fail(damaged("nothing is called %q", label))
	}
	return n
}

// step adds "%3 = add %1 %2" to all.
func (d *decoder) step(r *record) {
	name := d.values(r, 3)[2]
	for op, known := range operations {
		if name == known {
			values := d.only(r, 5)
			a, b := d.operand(values[3]), d.operand(values[4])
			d.numbers[steps][values[0]] = len(d.all)
			d.all = append(d.all, guard.Step{op, int64(a), int64(b)})
			return
		}
	}
	d.fail(unknown("operation", name))
}

// operand returns a step's place in all, where it adds an input or a constant at its first use.
func (d *decoder) operand(label string) int {
	if n, ok := d.numbers[steps][label]; ok {
		return n
	}
	var s guard.Step
	if input, ok := d.numbers[inputs][label]; ok {
		s = guard.Step{guard.Input, int64(input)}
	} else if lo, hi, ok := strings.Cut(strings.Trim(label, "[]"), ","); ok {
		s = guard.Step{guard.Const, d.integer(lo), d.integer(hi)}
	} else {
		s = guard.Step{guard.Const, d.integer(label), d.integer(label)}
	}
	d.numbers[steps][label] = len(d.all)
	d.all = append(d.all, s)
	return len(d.all) - 1
}

// copyStep puts a step of all in the variant's guard, after its operands.
func (d *decoder) copyStep(i int) int {
	if n, ok := d.copies[i]; ok {
		return n
	}
	s := d.all[i]
	if s[0] != guard.Const && s[0] != guard.Input {
		s[1], s[2] = int64(d.copyStep(int(s[1]))), int64(d.copyStep(int(s[2])))
	}
	d.copies[i] = len(d.guard)
	d.guard = append(d.guard, s)
	return d.copies[i]
}
