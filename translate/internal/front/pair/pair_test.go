package pair

import (
	"regexp"
	"testing"
)

func TestAwkwardNamesGetPortablePairs(t *testing.T) {
	portable := regexp.MustCompile(`^gokernel_gen_[\pL0-9.-]+_linux_test$`)
	seen := map[string]string{}
	for _, stem := range []string{"a-b", "a b", "a*b", `a"b`, "a[b", "größe", "a.b"} {
		name := For(stem+"_linux_test.go", false)
		if !portable.MatchString(name) || seen[name] != "" {
			t.Errorf("%q gets %q, which is not portable or is also that of %q", stem, name, seen[name])
		}
		seen[name] = stem
	}
}

func TestEmptyFileIsOursOnlyUnderOurName(t *testing.T) {
	for name, want := range map[string]bool{"gokernel_gen.cl": true, "gokernel_gen-linux.go": true, "gokernel_general.cl": false} {
		if Generated(name, nil) != want {
			t.Errorf("%s: want %t", name, want)
		}
	}
}
