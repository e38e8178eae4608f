package compile

import (
	"fmt"
	"go/types"

	"github.com/gokernel/gokernel/translate/internal/front/source"
	"github.com/gokernel/gokernel/translate/internal/startup"
)

type worldKey struct{ frozen string }

// world returns the program at its start. Kernels that freeze the same variables share it, and so the work.
func world(prog *source.Program, frozen []*types.Var) *startup.World {
	var key worldKey
	for _, v := range frozen {
		key.frozen += fmt.Sprintf("%p ", v)
	}
	w, ok := prog.Shared.Load(key)
	if !ok {
		w, _ = prog.Shared.LoadOrStore(key, startup.New(prog.SSA, startup.Config{
			Module: prog.Module, Opaque: prog.Opaque, LinkedTo: prog.LinkedTo, Users: prog.Users, Frozen: frozen, Features: prog.Features,
		}))
	}
	return w.(*startup.World)
}
