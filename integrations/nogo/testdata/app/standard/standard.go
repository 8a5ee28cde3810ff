// Package standard has orders that pass through functions of the standard library that have no row in the model.
package standard

import (
	"crypto/sha256"
	"encoding/pem"
	"encoding/xml"
	"io"
	"maps"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync"
)

func names(m map[string]int) string { return strings.Join(slices.Collect(maps.Keys(m)), ",") } // want `map order`

func Result(m map[string]int) [32]byte {
	u := url.URL{Host: "example.com"}
	for k := range m { // want `map order`
		u.RawQuery += k
	}
	return sha256.Sum256([]byte(u.String()))
}

func Store(m map[string]int) [32]byte {
	query := url.Values{}
	for k := range m { // want `map order`
		query.Add("name", k)
	}
	return sha256.Sum256([]byte(query.Encode()))
}

func Write(w io.Writer, m map[string][]byte) {
	for _, text := range m { // want `map order`
		xml.Escape(w, text)
	}
}

func Encode(w io.Writer, m map[string][]byte) {
	for _, key := range m { // want `map order`
		_ = pem.Encode(w, &pem.Block{Type: "KEY", Bytes: key})
	}
}

func Callback(m map[string]int) (sum [32]byte) {
	var once sync.Once
	once.Do(func() { sum = sha256.Sum256([]byte(names(m))) })
	return sum
}

// The comparator leaves no ties.
func Comparator(m map[netip.Addr]int) [32]byte {
	var text string
	for _, addr := range slices.SortedFunc(maps.Keys(m), netip.Addr.Compare) {
		text += addr.String()
	}
	return sha256.Sum256([]byte(text))
}
