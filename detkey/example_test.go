package detkey_test

import (
	"fmt"
	"math"
	"time"

	"github.com/detvet/detvet/detkey"
)

func ExampleMarshal() {
	type Search struct {
		Query   string    `json:"query"`
		Tags    []string  `json:"tags" detkey:"set"`
		Since   time.Time `json:"since,omitzero"`
		TraceID string    `json:"-"`
	}
	key, err := detkey.Marshal(Search{
		Query:   "salt & pepper",
		Tags:    []string{"new", "food", "new"},
		Since:   time.Date(2025, 6, 1, 14, 0, 0, 0, time.FixedZone("CEST", 2*60*60)),
		TraceID: "f81d",
	})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(string(key))
	// Output: {"query":"salt & pepper","since":"2025-06-01T12:00:00Z","tags":["food","new"]}
}

func ExampleMarshal_refused() {
	type Item struct{ Price float64 }
	type Order struct{ Items []Item }
	_, err := detkey.Marshal(Order{Items: []Item{{9.5}, {12}, {math.NaN()}}})
	fmt.Println(err)
	// Output: detkey: Order.Items[2].Price: JSON has no form for NaN
}

func ExampleSum() {
	type Payment struct {
		Account int64 `json:"account,string"` // in a string, an integer need not fit in a double
		Cents   int   `json:"cents"`
	}
	sum, err := detkey.Sum(Payment{Account: 9007199254740993, Cents: 1250})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Printf("Idempotency-Key: %x\n", sum)
	// Output: Idempotency-Key: d9f6604f4350113a58f3b7e22e83ff177612fd0a2f5b13b019ac057cc0efd702
}
