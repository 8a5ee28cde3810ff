package canonical

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"testing"
	"time"

	"github.com/gowebpki/jcs"

	"github.com/detvet/detvet/detkey"
)

type order struct {
	ID       string            `json:"id"`
	Customer int64             `json:"customer"`
	Currency string            `json:"currency"`
	Express  bool              `json:"express,omitempty"`
	Address  *address          `json:"address"`
	Items    []item            `json:"items"`
	Labels   map[string]string `json:"labels"`
}

type address struct{ Name, Street, City, Country string }

type item struct {
	SKU      string  `json:"sku"`
	Title    string  `json:"title"`
	Quantity int     `json:"quantity"`
	Price    float64 `json:"price"`
}

type search struct {
	Query   string    `json:"query"`
	Tags    []string  `json:"tags" detkey:"set"`
	Regions []int     `json:"regions" detkey:"set"`
	From    time.Time `json:"from"`
	To      time.Time `json:"to,omitzero"`
	Limit   int       `json:"limit"`
}

type envelope struct {
	Route string          `json:"route"`
	Body  json.RawMessage `json:"body"`
}

type input struct {
	name  string
	value any
}

func inputs(b *testing.B) []input {
	purchase := order{
		ID: "ord_01HZX3V9K2", Customer: 48151623, Currency: "EUR", Express: true,
		Address: &address{"Zoë Müller", "Hauptstraße 12", "Köln", "DE"},
		Labels:  map[string]string{"channel": "web", "campaign": "spring", "warehouse": "west-2"},
	}
	for i := range 8 {
		purchase.Items = append(purchase.Items, item{fmt.Sprint("SKU-", 1000+37*i), "Notebook, ruled, A5", i + 1, float64(499+250*i) / 100})
	}
	text, err := json.Marshal(purchase)
	if err != nil {
		b.Fatal(err)
	}
	var decoded map[string]any
	if err := json.Unmarshal(text, &decoded); err != nil {
		b.Fatal(err)
	}
	from := time.Date(2025, 6, 1, 14, 0, 0, 123456789, time.FixedZone("CEST", 2*60*60))
	query := search{
		Query:   "waterproof hiking boots",
		Tags:    []string{"outdoor", "sale", "leather", "new", "women", "sale", "eu-stock", "boots"},
		Regions: []int{49, 33, 31, 43, 41},
		From:    from, To: from.AddDate(0, 1, 0), Limit: 50,
	}
	large := query
	large.Tags = nil
	for i := range 1000 {
		large.Tags = append(large.Tags, fmt.Sprintf("user-%08x", uint32(i)*2654435761))
	}
	return []input{{"struct", purchase}, {"map", decoded}, {"set-and-times", query}, {"raw-message", envelope{"/orders", text}}, {"set-of-1000", large}}
}

// BenchmarkSum reports detkey's time as a multiple of each other way's. The ways
// take turns in short batches, so that a busy machine slows all of them alike.
func BenchmarkSum(b *testing.B) {
	const batch = 20
	for _, in := range inputs(b) {
		b.Run(in.name, func(b *testing.B) {
			text, err := json.Marshal(in.value)
			if err != nil {
				b.Fatal(err)
			}
			timeOf := func(sum func() ([32]byte, error)) float64 {
				start := time.Now()
				for range batch {
					if _, err := sum(); err != nil {
						b.Fatal(err)
					}
				}
				return float64(time.Since(start))
			}
			var withDetkey, withJSON, withJCS float64
			for b.Loop() {
				withDetkey += timeOf(func() ([32]byte, error) { return detkey.Sum(in.value) })
				withJSON += timeOf(func() ([32]byte, error) { return hashed(json.Marshal(in.value)) })
				withJCS += timeOf(func() ([32]byte, error) { return hashed(jcs.Transform(text)) }) // with a head start: the JSON is ready
			}
			b.ReportMetric(withDetkey/float64(b.N*batch), "ns/op")
			b.ReportMetric(withDetkey/withJSON, "x-json")
			b.ReportMetric(withDetkey/withJCS, "x-jcs")
		})
	}
}

func hashed(text []byte, err error) ([32]byte, error) { return sha256.Sum256(text), err }
