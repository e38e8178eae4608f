package lower

import (
	"go/types"
	"maps"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/translate/internal/ir"
)

// A crypto.Hash is a place in a table that the packages of a program fill when it starts. Each place stands for one
// function, whoever implements it. So a kernel takes what its own package's imports put there, and knows nothing of the rest.

const unknownHash = "no import of the kernel's package registers this crypto.Hash; import its package there, such as crypto/sha256"

// registeredHash lowers a call of h's method New, or else Available.
func (l *Lowering) registeredHash(method *ssa.Function, h *ir.Value, makes bool) val {
	constructors, chosen := l.hashConstructors(method.Pkg.Func("RegisterHash")), l.Ref(nil)
	for _, n := range slices.Sorted(maps.Keys(constructors)) {
		chosen = l.Select(l.Binary(ir.Eq, h, l.Const(h.Type, n)), l.Ref(l.funcTag(constructors[n])), chosen)
	}
	known := l.Not(l.isNil(val{chosen}))
	answered := known
	if !makes {
		answered = l.Binary(ir.Or, known, l.Binary(ir.Eq, h, l.Const(h.Type, 0))) // the usual way to say that there is none
	}
	if answered.Is(0) || len(constructors) == 0 {
		l.refuse(unknownHash, "calls "+displayName(method))
		return l.unknown(method.Signature.Results())
	}
	if l.check(answered, "hash", unknownHash); !makes {
		return val{known}
	}
	constructor := types.NewSignatureType(nil, nil, nil, nil, method.Signature.Results(), false)
	return l.callValue(constructor, []val{{chosen, l.Int(0)}}, method.Signature.Results())
}

// hashConstructors returns the functions that init functions are sure to register, by the number of their hash.
func (l *Lowering) hashConstructors(register *ssa.Function) map[int64]*ssa.Function {
	constructors := map[int64]*ssa.Function{}
	for _, registrant := range l.config.Registrants(register.Object().(*types.Func), l.config.Package) {
		p := register.Prog.Package(registrant)
		p.Build()
		for _, name := range slices.Sorted(maps.Keys(p.Members)) {
			if !strings.HasPrefix(name, "init#") || p.Func(name).Blocks == nil {
				continue
			}
			for _, instr := range p.Func(name).Blocks[0].Instrs {
				call, ok := instr.(*ssa.Call)
				if !ok || call.Call.StaticCallee() != register {
					continue
				}
				h, _ := call.Call.Args[0].(*ssa.Const)
				if fn, ok := call.Call.Args[1].(*ssa.Function); ok && h != nil {
					constructors[h.Int64()], l.reached.Functions[p.Func(name)] = fn, true
				}
			}
		}
	}
	return constructors
}
