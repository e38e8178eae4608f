// Package bounds holds the passes that act on ranges: they remove checks and branches, and narrow integers to 32 bits.
//
// [Prune] uses what holds for every launch. The others are methods of a [Guard]. They also use what holds for most
// launches, and have the guard test it, so that any other launch takes another variant.
package bounds
