// Blackscholes prices European options. A plain function under //gokernel:foreach is all the kernel there is.
package main

import (
	"context"
	"fmt"
	"math"

	"github.com/gokernel/gokernel/examples/internal/example"
	"github.com/gokernel/gokernel/runtime"
)

//go:generate go tool gokernel generate

type option struct{ spot, strike, years float64 }

type prices struct{ call, put float64 }

//gokernel:foreach
func price(o option, rate, volatility float64) prices {
	spread := volatility * math.Sqrt(o.years)
	d := (math.Log(o.spot/o.strike)+rate*o.years)/spread + spread/2
	discounted := o.strike * math.Exp(-rate*o.years)
	call := o.spot*normal(d) - discounted*normal(d-spread)
	return prices{call, call - o.spot + discounted}
}

func normal(x float64) float64 { return math.Erfc(-x/math.Sqrt2) / 2 }

// book returns n options on one share, with strikes from half to one and a half times its price.
func book(n int) []option {
	options := make([]option, n)
	for i := range options {
		options[i] = option{spot: 100, strike: 50 + 100*float64(i)/float64(n), years: 1}
	}
	return options
}

func main() {
	n := example.Count("n", 1_000_000, 100_000_000, "how many options")
	example.Main(func(ctx context.Context, q *runtime.Queue) error {
		options, results := book(*n), make([]prices, *n)
		launchPrice(q, results, options, 0.05, 0.2)
		if err := q.Wait(ctx); err != nil {
			return err
		}
		for i := 0; i < *n; i += (*n + 3) / 4 {
			fmt.Printf("strike %6.2f: call %7.4f, put %7.4f\n", options[i].strike, results[i].call, results[i].put)
		}
		return nil
	})
}
