// Package other holds causes that lie outside a kernel's own package.
package other

import "refused/other/internal/settings"

var level = 3

// Level reads a variable that a launcher cannot name, and that can change.
func Level() int { return level }

// SetLevel changes it.
func SetLevel(to int) { level = to }

// Scale reads a variable that its own package never writes.
func Scale() int { return settings.Scale }

// SetScale changes it.
func SetScale(to int) { settings.Scale = to }

var table = [4]int{1, 2, 3, 4}

// At reads a table that only a closure writes.
func At(i int) int { return table[i&3] }

// SetFirst has that closure.
func SetFirst(to int) {
	s := table[:]
	func() { s[0] = to }()
}

// A Cell is a number behind a method.
type Cell struct{ Value int }

// Get returns it.
func (c *Cell) Get() int { return c.Value }

var live Cell

// SetLive changes the cell that Pick may return.
func SetLive(to int) { live.Value = to }

// Pick puts the caller's cell, or one that can change, in an interface.
func Pick(shared bool, c *Cell) interface{ Get() int } {
	if shared {
		c = &live
	}
	return c
}
