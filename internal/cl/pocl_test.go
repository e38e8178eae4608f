package cl

import (
	"os"
	"testing"
)

func TestPoCLSettingYieldsToTheUser(t *testing.T) {
	const name = "POCL_FULL_REPLICATION_THRESHOLD"
	want := func(value string) {
		t.Helper()
		if err := configurePoCL(); err != nil || os.Getenv(name) != value {
			t.Errorf("got %q and %v, want %q", os.Getenv(name), err, value)
		}
	}
	t.Setenv(name, "8")
	want("8")
	if err := os.Unsetenv(name); err != nil {
		t.Fatal(err)
	}
	want("0")
}
