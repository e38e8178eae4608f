package runtime_test

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/gokernel/gokernel/internal/bridge"
	"github.com/gokernel/gokernel/internal/test/rig"
	"github.com/gokernel/gokernel/internal/test/tool"
	"github.com/gokernel/gokernel/runtime"
)

func init() {
	// It frees idle buffers, as the pool's timer does, while a queue runs kernels.
	children["trim"] = func() error {
		q, err := runtime.Open()
		if err != nil {
			return err
		}
		_, devices := bridge.OpenCL()
		for round := 0; round < 10 && err == nil; round++ {
			rows := rig.Fill(20, func(i int) []int32 { return count(2000 + i) })
			for _, row := range rows {
				err = errors.Join(err, runtime.Keep(q, row).Close())
			}
			s, trimmed := count(1), make(chan error)
			err = errors.Join(err, q.Wait(context.Background()))
			go func() {
				time.Sleep(time.Duration(round) * time.Millisecond)
				trimmed <- devices[0].Trim()
			}()
			for range 4 {
				launchAdd(q, runtime.Range(1), s, 1)
			}
			if err = errors.Join(err, q.Wait(context.Background()), <-trimmed); s[0] != 4 {
				return errors.Join(err, fmt.Errorf("got %v", s))
			}
		}
		return errors.Join(err, q.Close())
	}
}

func TestOclgrindGetsOneCallAtATime(t *testing.T) {
	if out := runChild(t, "trim", tool.Oclgrind(t)...); out != "" {
		t.Errorf("%.4000s", out)
	}
}
