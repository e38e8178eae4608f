package ir

import (
	"fmt"
	"strings"
)

// String returns the value as an operand.
func (v *Value) String() string {
	switch {
	case v.Op == Static:
		return fmt.Sprintf("&%s#%d", v.Obj.Name, v.Obj.ID)
	case v.Op == Const && v.Type.IsFloat():
		return fmt.Sprint(v.Float())
	case v.Op == Const:
		return fmt.Sprint(v.Int)
	case v.Op.IsLeaf():
		return fmt.Sprintf("%s%d", v.Op, v.Int)
	}
	return fmt.Sprintf("v%d", v.ID)
}

// Definition returns the value as a line of a listing.
func (v *Value) Definition() string {
	var s strings.Builder
	if v.Type != Void {
		fmt.Fprintf(&s, "%s %s = ", v, v.Type)
	}
	s.WriteString(v.Op.String())
	for _, a := range v.Args {
		fmt.Fprintf(&s, " %s", a)
	}
	if v.Int != 0 {
		fmt.Fprintf(&s, " [%d]", v.Int)
	}
	if v.Obj != nil {
		fmt.Fprintf(&s, " %s#%d", v.Obj.Name, v.Obj.ID)
	}
	if v.Aux != nil {
		fmt.Fprintf(&s, " {%s}", v.Aux)
	}
	if v.NoWrap {
		s.WriteString(" nowrap")
	}
	return s.String()
}

func (b *Block) String() string { return fmt.Sprintf("b%d", b.ID) }

// String returns a listing of the function.
func (f *Func) String() string {
	var s strings.Builder
	for _, b := range f.Blocks {
		fmt.Fprintf(&s, "%s: from %v\n", b, b.Preds)
		for _, v := range b.Values {
			fmt.Fprintf(&s, "\t%s\n", v.Definition())
		}
		switch len(b.Succs) {
		case 0:
			s.WriteString("\treturn\n")
		case 1:
			fmt.Fprintf(&s, "\tgoto %s\n", b.Succs[0])
		default:
			fmt.Fprintf(&s, "\tif %s goto %s else %s\n", b.Cond, b.Succs[0], b.Succs[1])
		}
	}
	return s.String()
}
