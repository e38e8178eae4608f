package interp

import (
	"strings"
	"testing"

	"github.com/gokernel/gokernel/mapping"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

// A row without a function would make each kernel that calls it inconclusive.
func TestEveryRowHasItsFunction(t *testing.T) {
	for _, r := range mapping.Rows() {
		results := []ir.Type{ir.I64}
		if strings.HasSuffix(r.Signature, " T") || strings.HasSuffix(r.Signature, " float64") {
			results = []ir.Type{ir.F32, ir.F64}
		}
		for _, result := range results {
			if r.C != "" && findBuiltin(r.Name, result) == nil {
				t.Errorf("the interpreter lacks %s.%s on %s", r.Package, r.Name, result)
			}
		}
	}
}
