// Package palette is code and data from another package, whose fingerprints the frozen files hold.
package palette

const (
	dark = iota + 1
	light
)

var shades = [...]int32{dark, light, dark + light}

// Shade returns the nth shade.
func Shade(n int) int32 { return shades[n%len(shades)] }
