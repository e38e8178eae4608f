package verbs

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// Random formats, printed piece by piece, must give what fmt gives for the whole.
func TestParseAgreesWithFmt(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	tokens := strings.Split("%,%,%,%,d,d,x,v,s,é,+,-,#, ,0,3,12,.,*,[1],[2],[3],[,]", ",")
	parsed := 0
	for range 200_000 {
		var format, got string
		for range r.IntN(9) {
			format += tokens[r.IntN(len(tokens))]
		}
		operands := []any{4, 2, 7}[:r.IntN(4)]
		want := fmt.Sprintf(format, operands...)
		pieces, err := Parse(format, len(operands))
		if err != nil {
			if !strings.Contains(want, "%!") && !strings.ContainsAny(format, "*[") {
				t.Fatalf("%v, but fmt gives %q", err, want)
			}
			continue
		}
		for _, p := range pieces {
			for _, n := range []*Number{&p.Width, &p.Precision} {
				if n.Starred {
					n.Value, _ = operands[n.Value].(int)
				}
			}
			switch got += p.Text; {
			case p.Verb == Extra:
				got += fmt.Sprintf("%T=%[1]v", operands[p.Operand])
			case strings.ContainsRune("dxvsé", p.Verb):
				got += fmt.Sprintf(p.Directive(), operands[p.Operand])
			case p.Verb != 0: // such as a digit, which a directive cannot spell as its verb
				got += "%!" + string(p.Verb) + "(int=" + fmt.Sprintf(strings.TrimSuffix(p.Directive(), string(p.Verb))+"d", operands[p.Operand]) + ")"
			}
		}
		if parsed++; got != want {
			t.Fatalf("%q with %d operands: got %q, want %q", format, len(operands), got, want)
		}
	}
	if parsed < 150_000 {
		t.Errorf("only %d formats were parsed", parsed)
	}
}
