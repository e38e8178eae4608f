package hashmap

import _ "embed" // for the sources

// The text of the files that the translator lowers.
var (
	//go:embed table.go
	TableSource string

	//go:embed operations.go
	OperationsSource string
)
