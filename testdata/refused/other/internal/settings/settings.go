// Package settings is out of a launcher's reach, and within that of its parent.
package settings

// Scale is written by package other.
var Scale = 1
