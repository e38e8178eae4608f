package cl

import (
	"os"
	"strings"
)

// IntelVectorizer is the variable that switches the vectoriser of Intel's CPU runtime. No build option does.
const IntelVectorizer = "CL_CONFIG_USE_VECTORIZER"

// configureIntel switches that vectoriser off, whatever the user has chosen, since it changes results in two ways.
// It adds the terms of any loop's float sum in another order. And across items, it gets a private array of bytes wrong
// that is written at constant indexes, and then at a variable one.
func configureIntel() error { return os.Setenv(IntelVectorizer, "false") }

// Vectorized reports whether Intel's vectoriser has worked on p. It does if other code in this process loaded the
// driver before this package could switch it off.
func (p Program) Vectorized(d Device) (bool, error) {
	log, err := Get(build{p, d}, buildLog)
	return strings.Contains(log, "was successfully vectorized"), err
}
