package support

import _ "embed" // for Source

// Source is the text of the functions.
//
//go:embed support.go
var Source string
