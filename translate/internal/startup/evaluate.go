package startup

import (
	"errors"
	"maps"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/translate/internal/startup/eval"
)

var errNotBuiltIn = errors.New("uses a variable that is not built in")

// Evaluate runs a call whose arguments are known, and returns its results and what went into them. The record is nil if
// the call must be left to the device: it has an effect, or needs a function or a variable that the tests do not pass,
// or one that may change.
func (w *World) Evaluate(fn *ssa.Function, args []eval.Value, runs func(*ssa.Function) bool, builtIn func(*ssa.Global) bool) (eval.Value, *eval.Record) {
	w.mu.Lock()
	defer w.mu.Unlock()
	used := eval.NewRecord()
	result, failure := w.machine.Call(fn, args, &eval.Scope{Function: runs, Variable: func(g *ssa.Global) error {
		if !builtIn(g) {
			return errNotBuiltIn
		}
		v, refusal := w.value(question{g: g})
		if refusal != nil || v.Late || len(v.Fills) > 0 {
			return errNotBuiltIn
		}
		maps.Copy(used.Functions, v.Used.Functions)
		maps.Copy(used.Variables, v.Used.Variables)
		maps.Copy(used.Statements, v.Used.Statements)
		return nil
	}}, used)
	if failure != nil {
		return nil, nil
	}
	return result, used
}
