package lower

import (
	"fmt"
	"go/types"
	"maps"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/translate/internal/ir"
)

// A crypto.Hash is a place in a table that the packages of a program fill when it starts. Each place stands for one
// function, whoever implements it. So a kernel takes what its own package's imports put there, and knows nothing of the rest.

const unknownHash = "no import of the kernel's package registers this crypto.Hash; import its package there, such as crypto/sha256"

// Hashes returns the numbers of those that the program must have registered too.
func (l *Lowering) Hashes() []int { return slices.Compact(slices.Sorted(slices.Values(l.hashes))) }

// registeredHash lowers a call of h's method New, or else Available.
func (l *Lowering) registeredHash(method *ssa.Function, h *ir.Value, makes bool) val {
	constructors, chosen := l.hashConstructors(method.Pkg.Func("RegisterHash")), l.Ref(nil)
	for _, n := range slices.Sorted(maps.Keys(constructors)) {
		if is := l.Binary(ir.Eq, h, l.Const(h.Type, n)); !is.Is(0) {
			chosen, l.hashes = l.Select(is, l.Ref(l.funcTag(constructors[n])), chosen), append(l.hashes, int(n))
		}
	}
	known := l.Not(l.isNil(val{chosen}))
	answered := known
	if !makes {
		answered = l.Binary(ir.Or, known, l.Binary(ir.Eq, h, l.Const(h.Type, 0))) // the usual way to say that there is none
	}
	if answered.Is(0) || len(constructors) == 0 && !answered.Is(1) {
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
		for i := 1; p.Func(fmt.Sprint("init#", i)) != nil; i++ {
			start := p.Func(fmt.Sprint("init#", i))
			if start.Blocks == nil {
				continue
			}
			for _, instr := range start.Blocks[0].Instrs {
				call, ok := instr.(*ssa.Call)
				if !ok || call.Call.StaticCallee() != register {
					continue
				}
				h, _ := call.Call.Args[0].(*ssa.Const)
				if fn, ok := call.Call.Args[1].(*ssa.Function); ok && h != nil {
					constructors[h.Int64()], l.reached.Functions[start] = fn, true
				}
			}
		}
	}
	return constructors
}
