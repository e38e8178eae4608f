package compile_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gokernel/gokernel/translate/internal/compile"
	"github.com/gokernel/gokernel/translate/internal/front/source/sourcetest"
)

// No line is to blame for a limit, so the function that breaks it has to be searched for.
func TestOneFunctionPastALimitIsLeftOutAlone(t *testing.T) {
	var variables, terms []string
	for i := range 100 {
		variables, terms = append(variables, fmt.Sprint("v", i)), append(terms, fmt.Sprintf("v%d[x]", i))
	}
	prog, spec := sourcetest.Kernel(t, `
func k(it kernel.Item, f func(int8) int8, out []int8) { out[0] = f(out[1]) }
func a(x int8) int8 { return x + 1 }
func b(x int8) int8 { return x + 2 }
func greedy(x int8) int8 { return `+strings.Join(terms, " + ")+` }
func z(x int8) int8 { return x + 3 }
var `+strings.Join(variables, ", ")+` [4]int8`)
	result, refusals := compile.Kernel(prog, spec, nil)
	if result == nil {
		t.Fatal(refusals)
	}
	for _, tag := range result.Kernel.Tags {
		if greedy := tag.Name == ".greedy"; (tag.Ref == 0) != greedy || strings.Contains(tag.Why, "bytes of parameters") != greedy {
			t.Errorf("got %+v", tag)
		}
	}
	if len(result.Kernel.Tags) != 4 {
		t.Errorf("got %+v", result.Kernel.Tags)
	}
}
