package lower

import (
	"go/constant"
	"go/token"
	"go/types"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/verbs"
)

// A format is often computed only for a width or a precision, as in "%." + strconv.Itoa(n) + "f" or Sprintf("%%0%dd", n).
// That is a constant format with a star. It is parsed with a mark in the place of each number.

// firstMark is a width that fmt takes, and that is too large with a digit beside it.
const firstMark = 987_000

// A splice is a format with marks.
type splice struct {
	l       *Lowering
	call    *printCall
	text    string
	numbers []ssa.Value
}

// spliceNumbers gives c its pieces, and an operand for each number in the format, if that is all that varies.
func (l *Lowering) spliceNumbers(c *printCall, format ssa.Value) bool {
	s := splice{l: l, call: c}
	if !s.add(format) || s.numbers == nil {
		return false
	}
	pieces, err := verbs.Parse(s.text, len(c.operands))
	starred := 0
	for i, p := range pieces {
		for _, n := range []*verbs.Number{&pieces[i].Width, &pieces[i].Precision} {
			if k := n.Value - firstMark; k >= 0 && k < len(s.numbers) && s.isPlain(p, c.operands[p.Operand].static) {
				n.Starred, n.Value, starred = true, len(c.operands)+k, starred+1
			}
		}
	}
	if err != nil || starred != len(s.numbers) {
		return false
	}
	c.pieces, c.spliced = pieces, len(s.numbers)
	for _, n := range s.numbers {
		c.operands = append(c.operands, operand{l.makeInterface(types.Typ[types.Int], val{l.Convert(ir.I64, l.value(n)[0])}), types.Typ[types.Int]})
	}
	return true
}

// isPlain reports whether a width of 0 means the same for a t as the flag 0. A Formatter can tell them apart, and more flags
// may follow a flag.
func (s *splice) isPlain(p verbs.Piece, t types.Type) bool {
	_, basic := t.Underlying().(*types.Basic)
	m := s.call.style(p).method(t)
	return basic && unicode.IsLetter(p.Verb) && (m == nil || m.Name() != "Format")
}

// add appends a part of the format, and reports whether that has only constants and numbers.
func (s *splice) add(v ssa.Value) bool {
	switch v := v.(type) {
	case *ssa.Const:
		return s.addText(constant.StringVal(v.Value))
	case *ssa.BinOp:
		return v.Op == token.ADD && s.add(v.X) && s.add(v.Y)
	case *ssa.Call:
		fn := v.Call.StaticCallee()
		if fn == nil || s.l.config.Replacements[declared(fn)] != nil {
			return false
		}
		return fn.String() == "strconv.Itoa" && s.addNumber(v.Call.Args[0]) || fn.String() == "fmt.Sprintf" && s.addPrinted(v.Call.Args[0], listed(v.Call.Args[1]))
	}
	return false
}

func (s *splice) addText(text string) bool {
	s.text += text
	return !strings.Contains(text, strconv.Itoa(firstMark/1000))
}

func (s *splice) addNumber(n ssa.Value) bool {
	s.text, s.numbers = s.text+strconv.Itoa(firstMark+len(s.numbers)), append(s.numbers, n)
	return is(s.l.typeOf(n), types.IsInteger) && !is(s.l.typeOf(n), types.IsUnsigned)
}

func (s *splice) addPrinted(format ssa.Value, operands map[int64]ssa.Value) bool {
	text, ok := format.(*ssa.Const)
	if !ok || operands == nil {
		return false
	}
	pieces, err := verbs.Parse(constant.StringVal(text.Value), len(operands))
	ok = err == nil
	for _, p := range pieces {
		if ok = ok && s.addText(p.Text); ok && p.Verb != 0 {
			n := beforeInterface(operands[int64(p.Operand)])
			ok = (p.Verb == 'd' || p.Verb == 'v') && p.Plain() && s.call.style(p).method(s.l.typeOf(n)) == nil && s.addNumber(n)
		}
	}
	return ok
}

// checkSpliced faults on a number that would have made the format a wrong one.
func (l *Lowering) checkSpliced(c *printCall, piece verbs.Piece, width, precision *ir.Value) {
	within := func(n verbs.Number, v *ir.Value, least int64) {
		if n.Starred && n.Value >= len(c.operands)-c.spliced {
			l.check(l.Binary(ir.And, l.Binary(ir.Le, l.Int(least), v), l.Binary(ir.Le, v, l.Int(verbs.Largest))), "format", "a computed format has a wrong width or precision")
		}
	}
	within(piece.Width, width, -verbs.Largest)
	within(piece.Precision, precision, 0)
}
