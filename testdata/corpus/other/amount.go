package other

// An Amount is zero if it has no value. No pointer to the shared zero gets out, since those that do have just been made.
type Amount struct{ value *uint64 }

var noAmount = new(uint64)

func (a Amount) get() *uint64 {
	if a.value == nil {
		return noAmount
	}
	return a.value
}

func (a Amount) clone() Amount {
	n := *a.get()
	return Amount{&n}
}

// Shared returns an amount with the same memory.
func (a Amount) Shared() Amount { return Amount{a.get()} }

// Pointer returns a copy of the value.
func (a Amount) Pointer() *uint64 { return a.clone().get() }

// Set gives a new memory.
func (a *Amount) Set(n uint64) {
	a.value = new(uint64)
	*a.value = n
}
