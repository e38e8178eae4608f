// Package called writes a string through views.Bytes.
package called

import "refused/views"

var name = string([]byte("abc"))

func Spoil() { views.Bytes(name)[0] = 'x' }

func Name() int { return int(name[0]) }
