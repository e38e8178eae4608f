package pass

import "github.com/gokernel/gokernel/translate/internal/ir"

func Hoist(f *ir.Func, unwritten func(*ir.Object) bool) {}
func Widen(f *ir.Func, unwritten func(*ir.Object) bool) {}
func VersionLoops(f *ir.Func) bool                      { return false }
