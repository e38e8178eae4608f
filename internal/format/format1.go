package format

import (
	"encoding/json"
	"strings"

	"github.com/gokernel/gokernel/internal/format/guard"
)

// Format 1 describes a kernel as one line of JSON. Its names are those of the fields below, and its operations are
// numbered by operations1. None of that may change; only the conversions follow the live types.

type kernel1 struct {
	Name, Module string
	Nodes        []struct {
		Name  string
		Size  int64
		Links []struct {
			Path []int
			Node int
		}
		Direct, Copied, Read, Written, Headers bool
	}
	Inputs []struct {
		Kind            string
		Node, Size, Dim int
		Offset          int64
		Signed          bool
	}
	Sites []struct {
		File            string
		Line            int
		Parts, Negative []part1
	}
	Needs                              []string
	FastMath, Grouped, Barriers, Seeks bool
	Table                              []byte
	Variants                           []variant1
}

type part1 struct{ Text, Kind string }

type variant1 struct {
	Name, Entry, Only string
	Params            []struct {
		Kind        string
		Index, Size int
	}
	Guard                   [][3]int64
	Disjoint                bool
	Steady                  []int
	Threads, Local, Private int64
	Dims                    [3]bool
	Per, Group              [3]int
	Fills                   []struct{ Node, Count int }
}

var operations1 = [...]guard.Op{
	0: guard.Const, 1: guard.Input, 2: guard.Add, 3: guard.Sub, 4: guard.Mul, 5: guard.Div, 6: guard.Rem,
	7: guard.Shl, 8: guard.Shr, 9: guard.And, 10: guard.Or, 11: guard.Xor, 12: guard.Min, 13: guard.Max,
	14: guard.Union, 15: guard.Meet, 16: guard.AtLeast, 17: guard.AtMost, 18: guard.Above, 19: guard.Below,
	20: guard.Except, 21: guard.Fit, 22: guard.IfNatural, 23: guard.Log2, 24: guard.Reciprocal, 25: guard.Require,
}

// readKernel1 takes kinds and needs as they are, since format 2 spells them alike.
func readKernel1(text string) (*Kernel, error) {
	line, _, _ := strings.Cut(text, "\n")
	var old kernel1
	if err := json.Unmarshal([]byte(line), &old); err != nil {
		return nil, damaged("%v", err)
	}
	k := &Kernel{
		Name: old.Name, Module: old.Module, Table: old.Table,
		FastMath: old.FastMath, Grouped: old.Grouped, Barriers: old.Barriers, Seeks: old.Seeks,
	}
	for _, n := range old.Nodes {
		node := Node{Name: n.Name, Size: n.Size, Direct: n.Direct, Copied: n.Copied, Read: n.Read, Written: n.Written, Headers: n.Headers}
		for _, link := range n.Links {
			node.Links = append(node.Links, Link{Path: link.Path, Node: link.Node})
		}
		k.Nodes = append(k.Nodes, node)
	}
	for _, in := range old.Inputs {
		k.Inputs = append(k.Inputs, Input{Kind: InputKind(in.Kind), Node: in.Node, Offset: in.Offset, Size: in.Size, Signed: in.Signed, Dim: in.Dim})
	}
	for _, s := range old.Sites {
		k.Sites = append(k.Sites, Site{File: s.File, Line: s.Line, Parts: parts1(s.Parts), Negative: parts1(s.Negative)})
	}
	for _, need := range old.Needs {
		k.Needs = append(k.Needs, Need(need))
	}
	for _, old := range old.Variants {
		v, err := old.convert()
		if err != nil {
			return nil, err
		}
		k.Variants = append(k.Variants, v)
	}
	return k, nil
}

func parts1(old []part1) (parts []Part) {
	for _, p := range old {
		parts = append(parts, Part{Text: p.Text, Kind: PartKind(p.Kind)})
	}
	return parts
}

func (old variant1) convert() (Variant, error) {
	v := Variant{
		Name: old.Name, Entry: old.Entry, Only: old.Only, Disjoint: old.Disjoint, Current: old.Steady, Threads: old.Threads,
		Dims: old.Dims, Per: old.Per, Group: old.Group, Local: old.Local, Private: old.Private,
	}
	for _, p := range old.Params {
		v.Params = append(v.Params, Param{Kind: ParamKind(p.Kind), Index: p.Index, Size: p.Size})
	}
	for _, s := range old.Guard {
		if s[0] < 0 || s[0] >= int64(len(operations1)) {
			return v, damaged("the guard of %s is not valid", old.Entry)
		}
		v.Guard = append(v.Guard, guard.Step{operations1[s[0]], s[1], s[2]})
	}
	for _, f := range old.Fills {
		v.Fills = append(v.Fills, Fill{Node: f.Node, Count: f.Count})
	}
	return v, nil
}
