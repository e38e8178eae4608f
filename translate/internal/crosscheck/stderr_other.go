//go:build !unix

package crosscheck

import "errors"

func captureStderr(func() error) ([]byte, error) {
	return nil, errors.New("prints can be captured only on Unix")
}
