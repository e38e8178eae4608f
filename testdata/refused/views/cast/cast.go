// Package cast writes a string through views.Cast.
package cast

import "refused/views"

var name = string([]byte("abc"))

func Spoil() { views.Cast(name)[0] = 'x' }

func Name() int { return int(name[0]) }
