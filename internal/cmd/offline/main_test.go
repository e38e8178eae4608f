package main

import (
	"io"
	"regexp"
	"strings"
	"testing"
	"time"
)

func TestABuildMustSucceedInTime(t *testing.T) {
	for _, c := range []struct {
		match, script, want string
		limit               time.Duration
	}{
		{"", "grep -q 'kernel void' kernel.cl", "", time.Minute},
		{"general", "echo no such type; exit 1", "no such type", time.Minute},
		{"general", "exec sleep 60", "not finished", 50 * time.Millisecond},
		{"nothing", "true", "no kernel", time.Minute},
	} {
		compiler := target{name: "script", command: []string{"sh", "-c", c.script}}
		err := compiler.compileAll(t.Context(), io.Discard, []string{"../../../examples/add/gokernel_gen.cl"}, regexp.MustCompile(c.match), c.limit)
		if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}
