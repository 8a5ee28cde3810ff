package deterministic

import (
	"slices"
	"sync"

	"example.com/cases/in"
)

//detvet:ignore only the delay is random
func slow(s string) string { return in.Slow(s) }

//detvet:deterministic
func CleanOwnSlots() []string {
	names := in.Names()
	out := make([]string, len(names))
	var wg sync.WaitGroup
	for i, name := range names {
		wg.Go(func() { out[i] = slow(name) })
	}
	wg.Wait()
	return out
}

//detvet:deterministic
func LeakyAppendUnderLock() (out []string) {
	var mu sync.Mutex
	var wg sync.WaitGroup
	for _, name := range in.Names() {
		wg.Go(func() { // want `the timing of a goroutine may matter`
			name := slow(name)
			mu.Lock()
			defer mu.Unlock()
			out = append(out, name)
		})
	}
	wg.Wait()
	return out
}

//detvet:deterministic
func CleanGatheredAndSorted() []string {
	names, results := in.Names(), make(chan string)
	for _, name := range names {
		go func() { results <- slow(name) }()
	}
	var out []string
	for range names {
		name := <-results
		out = append(out, name)
	}
	slices.Sort(out)
	return out
}

//detvet:deterministic
func LeakyFirstToFinish() string {
	results := make(chan string, 100)
	for _, name := range in.Names() {
		go func() { results <- slow(name) }() // want `the values on results come in the order in which the goroutines finish`
	}
	return <-results
}

//detvet:deterministic
func CleanOneProducer() (out []string) {
	results := make(chan string)
	go func() {
		defer close(results)
		for _, name := range in.Names() {
			results <- slow(name)
		}
	}()
	for name := range results {
		out = append(out, name)
	}
	return out
}

//detvet:deterministic
func LeakySelect() int {
	a, b := make(chan int, 1), make(chan int, 1)
	a <- 1
	b <- 2
	select { // want `select takes whichever case is ready`
	case n := <-a:
		return n
	case n := <-b:
		return n
	}
}
