// Package lib holds helpers that the cases reach through facts.
package lib

import (
	"cmp"
	"fmt"
	"hash"
	"io"
	"iter"
	"slices"
	"sort"
	"sync"

	"example.com/cases/in"
)

func Keys[K comparable, V any](m map[K]V) (keys []K) {
	for k := range m {
		keys = append(keys, k)
	}
	return keys
}

func Map[T, U any](list []T, f func(T) U) []U {
	out := make([]U, len(list))
	for i, x := range list {
		out[i] = f(x)
	}
	return out
}

func Each(m map[string]int, f func(string)) {
	for k := range m {
		f(k)
	}
}

func All(m map[string]int) iter.Seq2[string, int] {
	return func(yield func(string, int) bool) {
		for k, v := range m {
			if !yield(k, v) {
				return
			}
		}
	}
}

func Order(list *[]string) { sort.Strings(*list) }

func First[T any](list []T, n int) []T { return list[:min(n, len(list))] }

func SortBy[T any](list []T, compare func(a, b T) int) { slices.SortFunc(list, compare) }

func Line(w io.Writer, text string) { fmt.Fprintln(w, text) }

func Dump(w io.Writer, v any) { fmt.Fprintf(w, "%v", v) }

type List struct{ items []string }

func (l *List) Add(s string)    { l.items = append(l.items, s) }
func (l *List) Sort()           { sort.Strings(l.items) }
func (l *List) Items() []string { return l.items }

type Stats struct{ Total, Most int }

func (s *Stats) Observe(n int) {
	s.Total += n
	if n > s.Most {
		s.Most = n
	}
}

type Entry struct {
	Word  string
	Count int
}

func ByCount(a, b Entry) int { return cmp.Compare(b.Count, a.Count) }

func Entries(m map[string]int) (list []Entry) {
	for word, count := range m {
		list = append(list, Entry{word, count})
	}
	return list
}

func Gather(inputs []string, f func(string) string) (out []string) {
	var mu sync.Mutex
	var wg sync.WaitGroup
	for _, input := range inputs {
		wg.Go(func() {
			result := f(input)
			mu.Lock()
			defer mu.Unlock()
			out = append(out, result)
		})
	}
	wg.Wait()
	return out
}

//detvet:sink
func Remember(key string) string { return "remembered" }

type Store interface {
	//detvet:unordered
	List() []string
	//detvet:sink
	Put(key []string)
}

//detvet:sorts
func Arrange(list []string) {
	for range list {
		for i := 1; i < len(list); i++ {
			if a, b := list[i-1], list[i]; a > b {
				list[i-1] = b
				list[i] = a
			}
		}
	}
}

func Ignored(m map[string]int) (keys []string) {
	for k := range m { //detvet:ignore no caller minds
		keys = append(keys, k)
	}
	return keys
}

type Pool struct{ Members map[string]int }

func (p *Pool) Any() string {
	for name := range p.Members {
		return name
	}
	return ""
}

// Seal hashes names if it is told to.
func Seal(names []string, sign bool) (r in.Result) {
	if sign && len(names) > 0 {
		r = in.Hash(names...)
	}
	return r
}

// SumAndReset leaves h ready for the next text.
func SumAndReset(h hash.Hash) []byte {
	defer h.Reset()
	return h.Sum(nil)
}

// A Logger and a Record are given values that they may encode.
type (
	Logger interface {
		With(fields ...any) Logger
		Info(message string)
	}
	Record interface {
		With(fields ...any) Record
	}
)

// Schemes has no key that starts with another.
var Schemes = map[string]int{"ftp:": 21, "http:": 80, "https:": 443}

// A Client sends documents to a server.
type Client interface {
	Send(document any)
}
