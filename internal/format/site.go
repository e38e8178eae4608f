package format

import (
	"cmp"
	"fmt"
)

// A Site is a place where a kernel can fault or print.
type Site struct {
	File  string `wire:",first"` // with slashes, from the package's folder
	Line  int    `wire:"line"`
	Parts []Part `wire:"message"`

	// Negative replaces Parts when the first value is below zero. Go words those bounds errors differently.
	Negative []Part `wire:"negative"`

	// Exhausts is what the item has run out of, if that is the fault. With more, the launch may succeed.
	Exhausts Resource `wire:"exhausts"`
}

// A Part of a message is its Text and then, if it has a Kind, the record's next value.
type Part struct {
	Text string // valid UTF-8; other text travels as a String value
	Kind PartKind
	Verb string // such as "%5.2f", if the value is shown as fmt shows it with that
}

// Show returns the part, with its value.
func (p Part) Show(value any) string {
	if p.Kind == "" {
		return p.Text
	}
	return p.Text + fmt.Sprintf(cmp.Or(p.Verb, "%v"), value)
}

// A PartKind is the type of a value in a record. A fault shows it as fmt.Sprint does, and a print as print does.
type PartKind string

// The kinds of value. Each takes one 64-bit word, unless it says otherwise.
const (
	Int        PartKind = "int"
	Uint       PartKind = "uint"
	Bool       PartKind = "bool"
	Float32    PartKind = "float32" // bits
	Float      PartKind = "float64"
	Complex64  PartKind = "complex64" // two words
	Complex128 PartKind = "complex128"
	String     PartKind = "string" // the length, at most MaxString, then the bytes, padded to whole words
)

var partKinds = []PartKind{Int, Uint, Bool, Float32, Float, Complex64, Complex128, String}

// A record is 64-bit words: these, and then its values.
const (
	RecordSite   = iota // the site's number plus one; in the fault record, 0 while nothing has faulted
	RecordLaunch        // the Launch parameter; see also [CallerShift]
	RecordItem          // X, Y and Z
	RecordValues = RecordItem + 3
)

// The fault record is one record, which the first item to fault claims. The runtime zeroes its first word.
//
// The print log is a word that counts the words claimed so far, and then records, end to end. A record that does
// not fit is dropped, and so are all after it. The runtime zeroes the whole log, so a site of 0 ends it.
const (
	FaultWords = 256
	PrintWords = 1 << 17
	MaxString  = 1024
)

// A site in code that several lines of the user's call has no line of its own. The bits of the RecordLaunch word from
// CallerShift up are then the number, plus one, of a site that has the calling line.
const CallerShift = 32
