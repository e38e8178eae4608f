package ir_test

import (
	"math"
	"strings"
	"testing"

	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/ir/irtest"
)

// everything uses each form of the text, as the printer writes it.
const everything = `stage inlining
global a go=float32 elem=4
global args go="struct{p *int}" elem=8 count=1 ref=0:a fixed indirect
private tmp go="pkg.T" elem=4 count=8 hasoriginal
local o name="a tile" elem=4 count=-1
constant s elem=1 count=3 data="a\x00\"" readonly="it is constant" does="writes it"
tag f
input n i64 length node=1
input k f32 scalar offset=8 size=4
input rows i64 grid dim=1
entry:
	r ref = alloc 8 [tmp]
	p ptr = loadheader &args 0 {"*int" 0}
	q ref = refof p -> a tmp
	only.2 ref = only q {a f}
	call void = pending q {"a call"}
	v7 u8 = result call [1]
	goto loop
loop:
	i i32 = phi body:next entry:-1
	x f32 = phi body:y entry:0x7fc00001
	more bool = lt i n:i32
	if more goto body else done
body:
	ok bool = ne q nil
	check ok i 18446744073709551615:u64 {index "at " int " // of " uint negative "below " int}
	at i64 = elem 0 globalid1:i32 [4]
	y f32 = builtin k -0:f32 {"math.Max" "fmax($0, $1)" single="f" min=-1 max=2}
	z f32 = add y 0.1
	store &a at z
	old i32 = atomic &a 0 1:i32 [add]
	next i32 = add i 1 nowrap
	goto loop
done:
	check false {unreachable}
	refuse {"no maps" "reads a map"}
	return
`

func TestTextRoundTrips(t *testing.T) {
	c := irtest.Parse(t, everything)
	if got := c.String(); got != everything {
		t.Errorf("got\n%s", got)
	}
	// The function's own text has other labels, and says the same.
	again := irtest.Parse(t, c.Func.String())
	if again.String() != c.Func.String() {
		t.Errorf("got\n%s\nwant\n%s", again, c.Func)
	}
	saved := "\ufeff" + strings.ReplaceAll(everything, "\n", " // a comment\r\n")
	if got := irtest.Parse(t, saved).String(); got != everything {
		t.Errorf("with a BOM, comments and CRLF, got\n%s", got)
	}
}

func TestParseFillsTheFields(t *testing.T) {
	c := irtest.Parse(t, everything)
	next, s, args := c.Value("next"), c.Object("s"), c.Object("args")
	for what, ok := range map[string]bool{
		"implied type":  next.Args[1] == c.Const(ir.I32, 1),
		"nowrap":        next.NoWrap && !c.Value("z").NoWrap,
		"names":         next.Name == "next" && c.Value("only.2").Name == "only" && c.Value("v7").Name == "",
		"phi":           c.Value("i").Args[c.Block("loop").PredIndex(c.Block("body"))] == next,
		"bits of a NaN": c.Value("x").Args[1].Int == 0x7fc00001,
		"negative zero": math.Signbit(c.Value("y").Args[1].Float()),
		"data":          string(s.Data) == "a\x00\"" && s.Space == ir.Constant,
		"host":          args.Host.Fixed() && args.Refs[0] == c.Object("a") && !c.Object("a").Host.Fixed(),
		"atomic":        c.Value("old").Int == ir.AtomicAdd,
		"unreachable":   c.Block("done").Values[0].Aux == ir.Unreachable,
	} {
		if !ok {
			t.Errorf("wrong: %s", what)
		}
	}
}

func TestParseNamesTheMistake(t *testing.T) {
	for text, want := range map[string]string{
		"x i64 = plus 1 2":                 "line 1: no operation is called plus",
		"\nx i64 = add y 2":                "line 2: no value is called y",
		"x i8 = add 1 200":                 "200 is not a constant of type i8",
		"x int = add 1 2":                  "no type is called int",
		"x i64 = neg 1\nx i64 = neg 2":     "x is defined twice",
		"store &a 0 1":                     "no object is called a",
		"goto b":                           "no block is called b",
		"a:\nbarrier\nb:":                  "the block before b has no way out",
		"return\nbarrier":                  "a new block needs a label",
		"goto b\nb:\nx i64 = phi":          "one operand for each predecessor",
		"check true {index":                "a brace is not closed",
		"global a size=4":                  "an object has no attribute size",
		"input n i64 len":                  "no kind of input is called len",
		"x i64 = add 1 2 nowrap please":    "unexpected please",
		"if true goto":                     "the line ends too soon",
		"constant s data=\"\\q\" count=-1": "badly quoted",
	} {
		if _, err := ir.Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}
