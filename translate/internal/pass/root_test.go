package pass

import "testing"

func TestJoinRoots(t *testing.T) { transform(t, "root", tidied(JoinRoots), nil) }
