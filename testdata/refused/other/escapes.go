package other

var (
	registry = map[string]*Cell{}
	mailbox  = make(chan *Cell, 3)

	registered = register(1)
	posted     = post(2)

	selected, thrown, end Cell
)

func register(value int) *Cell {
	c := &Cell{value}
	registry["cell"] = c
	return c
}

func post(value int) *Cell {
	c := &Cell{value}
	mailbox <- c
	return c
}

// Select lets a variable's address out.
func Select() {
	select {
	case mailbox <- &selected:
	default:
	}
}

// Throw does too, to whoever recovers.
func Throw() { panic(&thrown) }

// Registered reads a cell that a map holds too.
func Registered() int { return registered.Value }

// Posted reads a cell that a channel holds too.
func Posted() int { return posted.Value }

// Selected reads the cell of Select.
func Selected() int { return selected.Value }

// Thrown reads the cell of Throw.
func Thrown() int { return thrown.Value }

// End returns an address that only this package can name.
func End() *Cell { return &end }

// SelectedPlus takes only a string, so it could run at generation but for the variable.
func SelectedPlus(s string) int { return selected.Value + len(s) }

// A Holder has a default, which gets out where its field is not always new.
type Holder struct{ cell *Cell }

var fallback = &Cell{7}

func (h Holder) get() *Cell {
	if h.cell == nil {
		return fallback
	}
	return h.cell
}

// Sometimes returns a new cell, or the default.
func Sometimes(made bool) *Cell {
	var h Holder
	if made {
		h.cell = new(Cell)
	}
	return h.get()
}

// Fallback reads the default.
func Fallback() int { return fallback.Value }
