package main

import (
	"fmt"
	"maps"
	"os"
	"strings"
	"sync"
	"time"

	"example.com/new/store"
)

// No fix is safe for any of these.

type registry struct{ names map[string]int }

func (r *registry) add(name string) { r.names[name] = 1 }

func (r *registry) addsInCallee() {
	for k := range r.names { // want `the loop adds to its own map`
		r.add(k[:1])
		fmt.Println(k)
	}
}

func mayBeNaN(m map[float64]string) {
	for _, v := range m { // want `a key that is NaN`
		fmt.Println(v)
	}
}

func noOrder(m map[*entry]string) {
	for _, v := range m { // want `the keys have no order`
		fmt.Println(v)
	}
}

func secondSourceHasNoFix(m map[string]int, other map[*entry]string) {
	for k := range m { // want `also varies with unsafe.go`
		fmt.Println(k)
	}
	for _, v := range other { // want `the keys have no order`
		fmt.Println(v)
	}
}

func redeclares(m map[string]int) {
	for k, v := range m { // want `the body declares v again`
		v, w := v+1, v
		fmt.Println(k, v, w)
	}
}

func route(routes map[string]string, path string) {
	for prefix, target := range routes { // want `several entries can match`
		if strings.HasPrefix(path, prefix) {
			fmt.Println(target)
			return
		}
	}
}

func flagsFromOtherPackage(m map[string]int) {
	args := store.Flags(m) // want `the order starts in another package`
	fmt.Println(args)
}

func readLater(m map[string]int) {
	keys := maps.Keys(m) // want `the map may change before the sequence is read`
	m["late"] = 1
	for k := range keys {
		fmt.Println(k)
	}
}

func zoneIsShown(seconds int64) {
	t := time.Unix(seconds, 0) // want `the zone may matter`
	fmt.Println(t.Hour())
	digest(t.String())
}

func twoFromEachGoroutine(words []string) {
	var mu sync.Mutex
	var wg sync.WaitGroup
	var lines []string
	for _, word := range words {
		wg.Go(func() { // want `store each result at its own index`
			mu.Lock()
			defer mu.Unlock()
			for _, line := range []string{"# " + word, word} {
				lines = append(lines, line)
			}
		})
	}
	wg.Wait()
	fmt.Println(lines)
}

func numberedByArrival(words []string) {
	var mu sync.Mutex
	var wg sync.WaitGroup
	var lines []string
	n := 0
	for _, word := range words {
		wg.Go(func() { // want `store each result at its own index`
			mu.Lock()
			defer mu.Unlock()
			n++
			lines = append(lines, fmt.Sprint(word, n))
		})
	}
	wg.Wait()
	fmt.Println(lines)
}

func firstOfEachLength(words []string) []string {
	done := make(chan string)
	for _, word := range words {
		go func() { done <- word }()
	}
	seen := map[int]bool{}
	var first []string
	for range words {
		if word := <-done; !seen[len(word)] {
			seen[len(word)] = true
			first = append(first, word)
		}
	}
	return first
}

func samples(words []string) []string { return firstOfEachLength(words) }

func someSamples() []string { return samples([]string{"a", "b", "cd"}) }

func dedupesFarAway() {
	fmt.Println(someSamples()) // want `store each result at its own index`
}

func listParts(m map[*entry]string) (steps, values []string) {
	for _, v := range m {
		values = append(values, v)
		fmt.Print()
	}
	return []string{"open", "close"}, values
}

func orderIsInTheSecondResult(m map[*entry]string) {
	steps, values := listParts(m) // want `the keys have no order`
	fmt.Println(steps, values)
}

func ranked(runners []string) {
	done := make(chan string)
	for _, runner := range runners {
		go func() { done <- runner }() // want `store each result at its own index`
	}
	var lines []string
	for place := range runners {
		lines = append(lines, fmt.Sprint(place, <-done))
	}
	fmt.Println(lines)
}

func zoneNamesAFile(seconds int64) error {
	day := time.Unix(seconds, 0).Format(time.DateOnly) // want `the zone may matter`
	digest(day)
	err := os.Mkdir(day, 0o777)
	return err
}
