package clc

import (
	"fmt"
	"strconv"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

var axes = [3]string{"x", "y", "z"}

func (p *printer) placeType() ir.Type {
	if p.v.Narrow {
		return ir.I32
	}
	return ir.I64
}

func (p *printer) define(name, value string) string {
	if !p.places[name] {
		p.places[name] = true
		p.constant(p.ctype(p.placeType()), name, value)
	}
	return name
}

func (p *printer) groupNumber(dim int64) string {
	t := p.placeType()
	origin := p.param(format.Param{Kind: format.Origin, Index: int(dim), Size: int(t.Size())}, p.ctype(t), "origin_"+axes[dim])
	return fmt.Sprintf("%s + (%s)get_group_id(%d)", origin, p.ctype(t), dim)
}

// place returns one of the coordinates of the thread's first item.
func (p *printer) place(op ir.Op, dim int64) string {
	axis := axes[dim]
	p.v.Dims[dim] = true
	if op == ir.LocalID {
		return p.define("local_"+axis, fmt.Sprintf("get_local_id(%d)", dim))
	}
	if op == ir.GroupID {
		return p.define("group_"+axis, p.groupNumber(dim))
	}
	thread := fmt.Sprintf("%s * (%s)get_local_size(%d) + %s", p.place(ir.GroupID, dim), p.ctype(p.placeType()), dim, p.place(ir.LocalID, dim))
	if per := p.v.Per[dim]; per > 1 {
		thread = fmt.Sprintf("%d * (%s)", per, thread)
	}
	return p.define("item_"+axis, thread)
}

// limits returns the statements that end the threads past the range.
func (p *printer) limits() (lines []string) {
	for dim := range int64(3) {
		if p.v.Dims[dim] && !p.Grouped && p.v.Team == 0 {
			size := p.operand(p.v.Func.Input(ir.I64, format.Input{Kind: format.GridSize, Dim: int(dim)}))
			if p.v.Narrow {
				size = "(int)" + size
			}
			lines = append(lines, fmt.Sprintf("if (%s >= %s) return;", p.place(ir.GlobalID, dim), size))
		}
	}
	return lines
}

// coordinate returns the first item's place in a dimension, without making the kernel depend on that dimension.
func (p *printer) coordinate(dim int64) string {
	if p.v.Dims[dim] {
		return p.place(ir.GlobalID, dim)
	}
	if p.functions != nil { // PoCL inlines a function that asks for its place
		return p.define("group_"+axes[dim], p.groupNumber(dim))
	}
	return p.groupNumber(dim)
}

func (p *printer) input(v *ir.Value) string {
	in, t := p.v.Func.Inputs[v.Int], v.Type
	param := format.Param{Kind: format.Value, Index: int(v.Int), Size: int(t.Size())}
	if name := p.named[param]; name != "" {
		return name
	}
	var name string
	switch in.Kind {
	case format.GridSize:
		name = "size_" + axes[in.Dim]
	case format.GroupSize:
		name = "group_size_" + axes[in.Dim]
	case format.MaxProcs, format.NumCPU, format.Scale, format.Parts, format.Pass:
		name = string(in.Kind)
	case format.Length:
		name = p.identifier("len_" + p.Nodes[in.Node].Name)
	case format.Capacity:
		name = p.identifier("cap_" + p.Nodes[in.Node].Name)
	case format.NotNil:
		name = p.identifier("has_" + p.Nodes[in.Node].Name)
	default:
		name = p.identifier(p.ScalarName(in))
	}
	return p.param(param, p.storedType(t), name)
}

func (p *printer) computed(step int, t ir.Type) string {
	return p.param(format.Param{Kind: format.Computed, Index: step, Size: int(t.Size())}, p.ctype(t), "computed"+strconv.Itoa(step))
}
