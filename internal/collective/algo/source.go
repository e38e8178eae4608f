// Package algo holds the generic kernels behind the reduce, scan and sort directives and package parallel.
//
// The tool compiles [Source] and [SortSource] with a user's operator, and package collective sequences the launches. Generated kernels
// outlive the runtime that they were made with, so the contract between the two holds no tuning constant: the host
// picks any group size, and any span that is a multiple of 256. A sort takes any span, and its steps keep their numbers.
package algo

import _ "embed" // for Source

// Source is a file of this package that stands alone. It declares Reduce and Scan.
//
//go:embed algo.go
var Source string

// SortSource is the file that adds Sort, Order and Gather to it.
//
//go:embed sort.go
var SortSource string
