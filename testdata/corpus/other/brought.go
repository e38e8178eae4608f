package other

// Unsung is a type that this package never puts in an interface.
type Unsung struct{ Level int }

// Rank is found only by an assertion.
func (u *Unsung) Rank() int { return u.Level }

type hidden struct{ levels []int }

func (h hidden) Rank() int { return h.levels[0] }

// Hidden returns a value whose type no other package can name.
func Hidden(level int) interface{ Rank() int } { return hidden{[]int{level}} }

// Halve is a function that this package never uses as a value.
func Halve(x int) int { return x / 2 }
