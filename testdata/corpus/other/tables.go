package other

type coded struct{ code int }

func (*coded) Error() string { return "coded" }

// ErrCoded is a sentinel with memory behind it.
var ErrCoded error = &coded{1}

// Check lets that sentinel out of the package.
func Check(x uint64) error {
	if x&1 == 1 {
		return ErrCoded
	}
	return nil
}

type setting struct{ value uint64 }

var known = map[string]uint64{}

// declare notes a copy, through which nothing can change the setting.
func declare(name string, value uint64) *setting {
	known[name] = value
	return &setting{value}
}

var (
	bias  = declare("bias", 9)
	steps = []func(uint64) uint64{func(x uint64) uint64 { return x + bias.value }, func(x uint64) uint64 { return x * 3 }}
)

// Apply calls a function from a table that no other package can name.
func Apply(step, x uint64) uint64 { return steps[step%2](x) }
