// Package header writes a string through views.ByHeader.
package header

import "refused/views"

var name = string([]byte("abc"))

func Spoil() { views.ByHeader(name)[0] = 'x' }

func Name() int { return int(name[0]) }
