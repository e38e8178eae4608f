package format

import (
	"errors"
	"fmt"
	"slices"
)

// validate checks the kinds, and the numbers that a launch uses as indices, so that a bad one is not a panic.
func (k *Kernel) validate() error {
	if len(k.Nodes) == 0 || len(k.Variants) == 0 {
		return fmt.Errorf("kernel %s is incomplete", k.Name)
	}
	var problems []error
	below := func(what string, i, n int) {
		if i < 0 || i >= n {
			problems = append(problems, fmt.Errorf("%s %d of kernel %s is out of range", what, i, k.Name))
		}
	}
	listed := func(ok bool, kind string) {
		if !ok {
			problems = append(problems, fmt.Errorf("the format has no kind %q", kind))
		}
	}
	for _, n := range k.Nodes {
		for _, link := range n.Links {
			below("node", link.Node, len(k.Nodes))
			below("tag", link.Holds, len(k.Tags)+1)
		}
		for _, choice := range n.Choices {
			for _, tag := range choice.Among {
				below("tag", tag, len(k.Tags))
			}
		}
	}
	element := func(ref int, e Element) {
		below("object", ref, 1<<(64-OffsetBits))
		below("size", int(min(e.Size, 0)), 1)
		below("run", len(e.Pointers)%2, 1)
		for run := range slices.Chunk(e.Pointers[:len(e.Pointers)&^1], 2) {
			below("word", run[0], int(e.Size/8))
			below("run", run[1], int(e.Size/8)-run[0]+1)
		}
	}
	for _, r := range k.Results {
		element(r.Ref, r.Element)
	}
	for _, c := range k.Constants {
		element(c.Ref, c.Element)
		below("size", int(c.Size), len(c.Data)+1)
	}
	for i, o := range k.Originals {
		if below("object", o.Ref, 1<<(64-OffsetBits)); o.Variable == 0 {
			below("original", o.From, i)
		}
	}
	for _, in := range k.Inputs {
		listed(slices.Contains(InputKinds, in.Kind), string(in.Kind))
		below("node", in.Node, len(k.Nodes))
		below("dimension", in.Dim, 3)
		below("size", in.Size, 9)
		below("offset", int(min(in.Offset, 0)), 1)
	}
	for _, s := range k.Sites {
		listed(s.Exhausts == "" || s.Exhausts == StackSpace || s.Exhausts == HeapSpace || s.Exhausts == ResultSpace, string(s.Exhausts))
		for _, part := range slices.Concat(s.Parts, s.Negative) {
			listed(part.Kind == "" || slices.Contains(partKinds, part.Kind), string(part.Kind))
		}
	}
	for _, v := range k.Variants {
		if !v.Guard.Valid(len(k.Inputs)) {
			return fmt.Errorf("the guard of %s is not valid", v.Entry)
		}
		limits := [...]int{nodes: len(k.Nodes), inputs: len(k.Inputs), steps: len(v.Guard), dimensions: 3}
		for _, p := range v.Params {
			counts, ok := paramKinds[p.Kind]
			if listed(ok, string(p.Kind)); counts != plain {
				below("index", p.Index, limits[counts])
			}
			below("size", p.Size, 9)
		}
		for _, node := range v.Current {
			below("node", node, len(k.Nodes))
		}
		for _, step := range slices.Concat(v.Worth, v.Trips) {
			below("step", step, len(v.Guard))
		}
		for _, doublings := range v.Scale {
			below("scale", doublings, maxScale)
		}
		for _, f := range v.Fills {
			below("node", f.Node, len(k.Nodes))
			below("step", f.Count, len(v.Guard))
		}
	}
	return errors.Join(problems...)
}
