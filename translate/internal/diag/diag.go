// Package diag is the form in which every stage reports a problem in the user's code.
package diag

import "go/token"

// A Diagnostic names the place, the cause and the way out.
type Diagnostic struct {
	Pos     token.Position
	Message string
	Chain   []Note // the calls from the kernel to the cause, outermost first
}

// A Note is one line of a call chain.
type Note struct {
	Pos     token.Position
	Message string
}
