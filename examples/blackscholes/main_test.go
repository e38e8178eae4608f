package main

import (
	"testing"

	"github.com/gokernel/gokernel/examples/internal/exampletest"
)

func TestPrice(t *testing.T) {
	q, options, results := exampletest.Queue(t), book(1000), make([]prices, 1000)
	launchPrice(q, results, options, 0.05, 0.2)
	exampletest.Must(t, q.Wait(t.Context()))
	var got, want []float64
	for i, o := range options {
		serial := price(o, 0.05, 0.2)
		got, want = append(got, results[i].call, results[i].put), append(want, serial.call, serial.put)
	}
	exampletest.Near(t, got, want, 1e-11)

	atTheMoney := results[500]
	exampletest.Near(t, []float64{atTheMoney.call, atTheMoney.put}, []float64{10.4506, 5.5735}, 1e-4)
}
