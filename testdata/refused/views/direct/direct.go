// Package direct writes the bytes of its strings.
package direct

import (
	"errors"
	"strings"
	"unsafe"
)

var (
	name    = strings.Repeat("a", 3)
	errName = errors.New(string([]byte("abc")))
	literal = "abc"
	table   = []byte("abc")
)

func Spoil() {
	*unsafe.StringData(name) = 'x'
	*unsafe.StringData(errName.Error()) = 'x'
}

func Name() int { return int(name[0]) }

func Message() int { return int(errName.Error()[0]) }

func Literal() int { return int(literal[0]) }

func Table() int { return int(table[0]) }
