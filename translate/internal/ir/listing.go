package ir

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// A Listing is a function that was read from text, with the labels that it had there.
type Listing struct {
	*Func

	values  map[string]*Value // inputs too
	blocks  map[string]*Block
	objects map[string]*Object
}

// Value returns the value or input that had a label, or what has replaced it. It is nil for an unknown label.
func (l *Listing) Value(label string) *Value {
	if v := l.values[label]; v != nil {
		return v.Current()
	}
	return nil
}

// Block returns the block that had a label, or nil.
func (l *Listing) Block(label string) *Block { return l.blocks[label] }

// Object returns the object that had a label, or nil.
func (l *Listing) Object(label string) *Object { return l.objects[label] }

// String returns the function's text as it is now. What was there when it was read keeps its label, and the rest is
// numbered in order of appearance, so that the text does not depend on IDs.
func (l *Listing) String() string {
	p := &printer{
		values: inverse(l.values), blocks: inverse(l.blocks), objects: inverse(l.objects),
		inputs: map[int64]string{}, inputTypes: map[int64]Type{},
	}
	for label, v := range l.values {
		if v.Op == Input {
			p.inputs[v.Int], p.inputTypes[v.Int] = label, v.Type
		}
	}
	value, block, object := labeller(l.values), labeller(l.blocks), labeller(l.objects)
	for _, o := range l.Objects {
		if p.objects[o] == "" {
			p.objects[o] = object(stem(o.Name, "o") + ".")
		}
	}
	for _, b := range l.Blocks {
		if p.blocks[b] == "" {
			p.blocks[b] = block("b")
		}
		for _, v := range b.Values {
			switch {
			case p.values[v] != "" || v.Type == Void && v.Op != Pending:
			case identifier.MatchString(v.Name):
				p.values[v] = value(v.Name + ".")
			default:
				p.values[v] = value("v")
			}
		}
	}
	return p.function(l.Func)
}

func inverse[T comparable](things map[string]T) map[T]string {
	labels := map[T]string{}
	for _, label := range slices.Sorted(maps.Keys(things)) {
		labels[things[label]] = label
	}
	return labels
}

// labeller returns a source of labels that are not taken, each a prefix and a number.
func labeller[T any](taken map[string]*T) func(prefix string) string {
	counts := map[string]int{}
	return func(prefix string) string {
		for {
			counts[prefix]++
			if label := fmt.Sprint(prefix, counts[prefix]); taken[label] == nil {
				return label
			}
		}
	}
}

// nameOf returns the Go name in a label: "i" for i and i.2, and none for v2.
func nameOf(label string) string {
	if reserved.MatchString(label) {
		return ""
	}
	name, _, _ := strings.Cut(label, ".")
	return name
}
