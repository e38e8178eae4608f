package lower

import (
	"fmt"
	"go/types"

	"golang.org/x/tools/go/ssa"
)

const noChannels = "cannot be used on a device; write results to a slice, and use them after Wait"

// refuseChannel refuses an operation on ch, and names the parameter or variable that holds it.
func (l *Lowering) refuseChannel(ch ssa.Value, does string) {
	subject := "a channel"
	if name := pathOf(ch); name != "" {
		subject = fmt.Sprintf("the channel %s (%s)", name, types.TypeString(l.typeOf(ch), (*types.Package).Name))
	}
	l.refuse(subject+" "+noChannels, does)
}

// pathOf spells a value that is a part of a named variable, such as "job.done", or returns "".
func pathOf(v ssa.Value) string {
	part := func(whole ssa.Value, suffix string) string {
		if name := pathOf(whole); name != "" {
			return name + suffix
		}
		return ""
	}
	field := func(t types.Type, i int) string {
		if s, ok := t.Underlying().(*types.Struct); ok {
			return "." + s.Field(i).Name()
		}
		return ""
	}
	switch v := v.(type) {
	case *ssa.Parameter, *ssa.FreeVar, *ssa.Global:
		return v.Name()
	case *ssa.Alloc:
		for _, p := range v.Parent().Params {
			if p.Pos() == v.Pos() {
				return p.Name()
			}
		}
	case *ssa.UnOp:
		return pathOf(v.X)
	case *ssa.ChangeType:
		return pathOf(v.X)
	case *ssa.Field:
		return part(v.X, field(v.X.Type(), v.Field))
	case *ssa.FieldAddr:
		return part(v.X, field(element(v.X.Type()), v.Field))
	case *ssa.Index:
		return part(v.X, "[]")
	case *ssa.IndexAddr:
		return part(v.X, "[]")
	}
	return ""
}
