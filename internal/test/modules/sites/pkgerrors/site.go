// Package pkgerrors calls `New`, `Wrapf`, `Cause` and `Error`.
package pkgerrors

import "github.com/pkg/errors"

var Inputs = []int{3, 0, -12}

func check(n int) error {
	if n < 0 {
		return errors.New("negative")
	}
	return nil
}

//gokernel:foreach
func Site(n int) [2]string {
	if err := errors.Wrapf(check(n), "row %d", n); err != nil {
		return [2]string{err.Error(), errors.Cause(err).Error()}
	}
	return [2]string{}
}
