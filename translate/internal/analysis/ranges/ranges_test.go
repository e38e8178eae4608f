package ranges_test

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/internal/format/guard"
	"github.com/gokernel/gokernel/translate/internal/analysis/ranges"
	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/ir/irtest"
	"github.com/gokernel/gokernel/translate/internal/tuning"
)

// In these files, a comment gives what the analysis says of its line: for every launch, and then for some with
// the inputs that it names. A value is "lo..hi", "unknown" or "empty", and a check is "proved" or "open".
//
//	i i64 = and x 7   // 0..7; x=10: 2..2
func TestValues(t *testing.T)    { irtest.Run(t, "testdata/values.txtar", checkComments) }
func TestFacts(t *testing.T)     { irtest.Run(t, "testdata/facts.txtar", checkComments) }
func TestRelations(t *testing.T) { irtest.Run(t, "testdata/relations.txtar", checkComments) }
func TestDerived(t *testing.T)   { irtest.Run(t, "testdata/derived.txtar", checkComments) }
func TestLoops(t *testing.T)     { irtest.Run(t, "testdata/loops.txtar", checkComments) }

func checkComments(t *testing.T, c *irtest.Case) {
	a, comments := ranges.Analyze(c.Func, ranges.NewTerms()), 0
	for v := range c.Values() {
		if c.Comment(v) == "" {
			continue
		}
		comments++
		term := a.Of(v)
		if v.Op == ir.Check {
			term = a.Op(guard.Add, a.Holds(v.Args[0], true, a.Before(v)), a.Reachable(a.Before(v)))
		}
		for claim := range strings.SplitSeq(c.Comment(v), "; ") {
			r, want := term.Always(), claim
			if inputs, rest, ok := strings.Cut(claim, ": "); ok {
				r, want = inLaunch(t, c, term, inputs), rest
			}
			if got := describe(v, r); got != want {
				t.Errorf("line %d: got %s, want %s", v.Pos.At, got, claim)
			}
		}
	}
	if comments != strings.Count(c.Text, "// ") || comments == 0 {
		t.Errorf("%d comments were checked, which is not all", comments)
	}
}

var limits = strings.NewReplacer(fmt.Sprint(math.MinInt64), "min", fmt.Sprint(math.MaxInt64), "max", fmt.Sprint(format.MaxLength), "longest")

func describe(v *ir.Value, r guard.Interval) string {
	switch {
	case v.Op == ir.Check && r.Within(ranges.Natural):
		return "proved"
	case v.Op == ir.Check:
		return "open"
	case r.Empty():
		return "empty"
	case r == ranges.TypeRange(v.Type):
		return "unknown"
	}
	return limits.Replace(fmt.Sprintf("%d..%d", r.Lo, r.Hi))
}

// inLaunch evaluates a term as the runtime would, with inputs such as "n=3 k=-1". Any other is 0.
func inLaunch(t *testing.T, c *irtest.Case, term *ranges.Term, settings string) guard.Interval {
	inputs := make([]int64, len(c.Inputs))
	for setting := range strings.FieldsSeq(settings) {
		name, text, _ := strings.Cut(setting, "=")
		n, err := strconv.ParseInt(text, 0, 64)
		if err != nil {
			t.Fatal(err)
		}
		inputs[c.Value(name).Int] = n
	}
	p := ranges.NewProgram()
	step := p.Add(term, func(in format.Input) int64 { return int64(slices.Index(c.Inputs, in)) })
	results := make([]guard.Interval, len(p.Steps))
	p.Steps.Holds(inputs, results)
	return results[step]
}

// Each function goes up to one of the analysis's limits, and then past it.
func TestLimitsGiveUnknown(t *testing.T) {
	lines := func(n int, line string) (text string) {
		for i := range n {
			text += strings.NewReplacer("#", fmt.Sprint(i), "@", fmt.Sprint(i+1)).Replace(line) + "\n"
		}
		return text
	}
	const start = "global a elem=8\nx0 i64 = load &a 0\ny i64 = load &a 8\nc0 bool = lt x0 9\n"
	for name, c := range map[string]struct {
		within, past int
		known        string
		text         func(n int) string
	}{
		"facts searched": {tuning.FactsSearched - 1, tuning.FactsSearched, "min..8", func(n int) string {
			return start + "check c0\n" + lines(n, "c@ bool = ne y #\ncheck c@") + "z i64 = convert x0"
		}},
		"depth of a condition": {tuning.AssumedConditionDepth, tuning.AssumedConditionDepth + 1, "min..8", func(n int) string {
			return start + "p bool = lt y 0\n" + lines(n, "c@ bool = and c# p") + fmt.Sprintf("check c%d\nz i64 = convert x0", n)
		}},
		"terms": {31, 32, "1..1", func(n int) string {
			return start + lines(n-1, "y@ i64 = load &a #\nx@ i64 = add x# y@") + fmt.Sprintf("next i64 = add x%d 1\nz i64 = sub next x%[1]d", n-1)
		}},
		"work of an induction": {tuning.InductionWork / 2, 2 * tuning.InductionWork, "0..7", func(n int) string {
			return "entry:\ngoto head\nhead:\n" + fmt.Sprintf("z i64 = phi entry:0 head:x%d\nodd i64 = add z 3\nx0 i64 = and odd 7\n", n) +
				lines(n, "x@ i64 = xor x# 0") + "goto head"
		}},
		"depth of loops": {tuning.InductionDepth - 1, tuning.InductionDepth + 1, "0..7", func(n int) string {
			// Each loop passes its phi to the one inside it, and takes back the innermost one's.
			return fmt.Sprintf("input p bool\nentry:\ngoto head0\nhead0:\nz i64 = phi entry:0 latch0:x%d\nx0 i64 = convert z\n", n) +
				lines(n, "goto head@\nhead@:\nx@ i64 = phi head#:x# latch@:small") +
				fmt.Sprintf("odd i64 = add x%d 3\nsmall i64 = and odd 7\ngoto latch%[1]d\n", n) +
				lines(n, "latch@:\nif p goto head@ else latch#") + "latch0:\ngoto head0"
		}},
	} {
		for n, want := range map[int]string{c.within: c.known, c.past: "unknown"} {
			f := irtest.Parse(t, c.text(n))
			if got := describe(f.Value("z"), ranges.Analyze(f.Func, ranges.NewTerms()).Of(f.Value("z")).Always()); got != want {
				t.Errorf("%s, at %d: got %s, want %s", name, n, got, want)
			}
		}
	}
}

func TestCycleWithTwoEntriesIsRejected(t *testing.T) {
	c := irtest.Parse(t, "stage whole\ninput p bool\nif p goto a else b\na:\ngoto b\nb:\ngoto a")
	defer func() {
		if message, _ := recover().(string); !strings.Contains(message, "two entries") {
			t.Errorf("got the panic %q", message)
		}
	}()
	ranges.Analyze(c.Func, ranges.NewTerms())
}
