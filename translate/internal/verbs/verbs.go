// Package verbs takes a format of package fmt apart, as fmt does at run time.
package verbs

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// A Piece is Text, and then an operand if it has a Verb.
type Piece struct {
	Text    string
	Verb    rune
	Operand int

	Flags            string // of "+-# 0"
	Width, Precision Number
}

// A Number is a width or a precision. Its zero value is one that is absent.
type Number struct {
	Present bool
	Starred bool // Value is the number of the operand that holds it
	Value   int
}

// Largest is the greatest width or precision that fmt takes.
const Largest = 1_000_000

// Has reports whether the piece has a flag.
func (p Piece) Has(flag rune) bool { return strings.ContainsRune(p.Flags, flag) }

// Plain reports whether the piece has a verb and nothing more.
func (p Piece) Plain() bool { return p.Flags == "" && !p.Width.Present && !p.Precision.Present }

// Directive spells the piece's verb with its flags and numbers, none of which is starred.
func (p Piece) Directive() string {
	text := "%" + p.Flags
	if p.Width.Present {
		text += strconv.Itoa(p.Width.Value)
	}
	if p.Precision.Present {
		text += "." + strconv.Itoa(p.Precision.Value)
	}
	return text + string(p.Verb)
}

type parser struct {
	rest           string
	next, operands int
	indexed        bool // some operand is chosen by its number
	bad            bool
}

// Parse returns the pieces of a format for that many operands. It fails where fmt would complain of an index or a number.
func Parse(format string, operands int) ([]Piece, error) {
	var pieces []Piece
	p := &parser{rest: format, operands: operands}
	for p.rest != "" {
		text, rest, found := strings.Cut(p.rest, "%")
		piece := Piece{}
		if p.rest = rest; found {
			piece = p.directive()
		}
		if p.bad {
			return nil, fmt.Errorf("the format %q has a wrong index, width or precision", format)
		}
		piece.Text = text + piece.Text
		pieces = append(pieces, piece)
	}
	if p.indexed || p.next >= operands {
		return pieces, nil
	}
	for before := "%!(EXTRA "; p.next < operands; before, p.next = ", ", p.next+1 {
		pieces = append(pieces, Piece{Text: before, Verb: Extra, Operand: p.next})
	}
	return append(pieces, Piece{Text: ")"}), nil
}

// Extra is the verb of an operand that the format has no place for, which fmt shows with its type.
const Extra rune = -1

// directive reads what follows a percent sign.
func (p *parser) directive() (piece Piece) {
	rest := strings.TrimLeft(p.rest, "+-# 0")
	piece.Flags, p.rest = p.rest[:len(p.rest)-len(rest)], rest
	indexed := p.index()
	piece.Width = p.number()
	p.bad = p.bad || indexed && piece.Width.Present && !piece.Width.Starred
	indexed = indexed && !piece.Width.Starred
	if len(p.rest) > 1 && p.rest[0] == '.' {
		p.rest, p.bad = p.rest[1:], p.bad || indexed
		indexed = p.index()
		piece.Precision = p.number()
		piece.Precision.Present, indexed = true, indexed && !piece.Precision.Starred
	}
	if !indexed {
		p.index()
	}
	verb, size := utf8.DecodeRuneInString(p.rest)
	p.rest = p.rest[size:]
	if size > 0 && verb != '%' && p.next < p.operands {
		piece.Verb, piece.Operand = verb, p.next
		p.next++
		p.bad = p.bad || verb == 0
		return piece
	}
	p.bad = p.bad || piece.Width.Starred || piece.Precision.Starred
	switch {
	case size == 0:
		return Piece{Text: "%!(NOVERB)"}
	case verb == '%':
		return Piece{Text: "%"}
	}
	return Piece{Text: "%!" + string(verb) + "(MISSING)"}
}

// index reads "[n]", if that comes next.
func (p *parser) index() bool {
	if !strings.HasPrefix(p.rest, "[") {
		return false
	}
	digits, rest, closed := strings.Cut(p.rest[1:], "]")
	n, err := strconv.ParseUint(digits, 10, 16)
	p.rest, p.next, p.indexed = rest, int(n)-1, true
	p.bad = p.bad || !closed || err != nil || n < 1 || p.next >= p.operands
	return true
}

func (p *parser) number() Number {
	if rest, starred := strings.CutPrefix(p.rest, "*"); starred {
		p.rest, p.next, p.bad = rest, p.next+1, p.bad || p.next >= p.operands
		return Number{true, true, p.next - 1}
	}
	rest := strings.TrimLeft(p.rest, "0123456789")
	digits := p.rest[:len(p.rest)-len(rest)]
	if p.rest = rest; digits == "" {
		return Number{}
	}
	n, err := strconv.Atoi(digits)
	p.bad = p.bad || err != nil || n > Largest
	return Number{Present: true, Value: n}
}
