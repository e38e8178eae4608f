package quirk

import (
	"testing"

	"github.com/gokernel/gokernel/translate/internal/ir/irtest"
)

func TestALoadThatItsLoopOverwritesAndDoesNotUseIsSinkable(t *testing.T) {
	for body, want := range map[string]bool{
		"store &a i 1:i64\nnext i64 = add x 1":    true,
		"store &b i 1:i64\nnext i64 = add x 1":    true, // the two may overlap
		"store &p i 1:i64\nnext i64 = add x 1":    false,
		"next i64 = add x 1":                      false,
		"store &a i x\nnext i64 = add x 1":        false,
		"store &a i 1:i64\nnext i64 = add x last": false,
	} {
		f := irtest.Parse(t, `global a elem=8
global b elem=8
private p elem=8 count=64
input n i64
entry:
	goto head
head:
	i i64 = phi entry:0 body:j
	last i64 = phi entry:0 body:next
	more bool = lt i n
	if more goto body else done
body:
	x i64 = load &a 24
	`+body+`
	j i64 = add i 8
	goto head
done:
	store &b 0 last`)
		if got := SinkableLoads(f.Func)[f.Value("x")]; got != want {
			t.Errorf("got %t for\n%s", got, body)
		}
	}
}
