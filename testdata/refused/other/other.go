// Package other holds causes that lie outside a kernel's own package.
package other

var (
	cache = map[int]int{1: 2}
	level = 3
)

// Cached reads a map.
func Cached(key int) int { return cache[key] }

// Level reads a variable that a launcher cannot name, and that can change.
func Level() int { return level }

// SetLevel changes it.
func SetLevel(to int) { level = to }
