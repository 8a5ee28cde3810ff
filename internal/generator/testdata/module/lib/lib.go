// Package lib holds helpers that the analyzers know only through facts, and
// that no fix can edit.
package lib

import (
	"fmt"
	"io"
	"iter"
	"sort"
	"strconv"
	"sync"
)

func Keys[K comparable, V any](m map[K]V) (keys []K) {
	for k := range m {
		keys = append(keys, k)
	}
	return keys
}

// Flags returns a flag and its value for each entry.
func Flags(m map[string]int) (args []string) {
	for k := range m {
		args = append(args, "-e", k)
	}
	return args
}

// Titled returns a title, and then the keys.
func Titled(m map[string]int) []string {
	lines := []string{"title"}
	for k := range m {
		lines = append(lines, k)
	}
	return lines
}

// Columns returns the keys and, at the same indexes, their values.
func Columns(m map[string]int) (names, values []string) {
	for k, n := range m {
		names = append(names, k)
		values = append(values, strconv.Itoa(n))
	}
	return names, values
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

func Drop(m map[string]int, key string) { delete(m, key) }

func Call(f func(string), arg string) { f(arg) }

func Order(list *[]string) { sort.Strings(*list) }

func First[T any](list []T, n int) []T { return list[:min(n, len(list))] }

func Line(w io.Writer, text string) { fmt.Fprintln(w, text) }

func Dump(w io.Writer, v any) { fmt.Fprintf(w, "%v", v) }

type List struct{ items []string }

func (l *List) Add(s string)    { l.items = append(l.items, s) }
func (l *List) Items() []string { return l.items }

type Entry struct {
	Word  string
	Count int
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

// InKeyOrder yields the entries that m still has, in the order of their keys.
func InKeyOrder(m map[string]int) iter.Seq2[string, int] {
	return func(yield func(string, int) bool) {
		keys := Keys(m)
		sort.Strings(keys)
		for _, k := range keys {
			if n, ok := m[k]; ok && !yield(k, n) {
				return
			}
		}
	}
}
