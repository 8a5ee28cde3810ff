package main

import "fmt"

// No fix is safe for any of these.

func deletes(m map[string]int) {
	for k := range m { // want
		delete(m, k+"x")
		fmt.Println(k)
	}
}

type registry struct{ names map[string]int }

func (r *registry) add(name string) { r.names[name] = 1 }

func (r *registry) addsInCallee() {
	for k := range r.names { // want
		r.add(k[:1])
		fmt.Println(k)
	}
}

func mayBeNaN(m map[float64]string) {
	for _, v := range m { // want
		fmt.Println(v)
	}
}

func noOrder(m map[entry]string) {
	for _, v := range m { // want
		fmt.Println(v)
	}
}

func redeclares(m map[string]int) {
	for k, v := range m { // want
		v, w := v+1, v
		fmt.Println(k, v, w)
	}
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
	fmt.Println(someSamples()) // want
}

func listParts(m map[entry]string) (steps, values []string) {
	for _, v := range m {
		values = append(values, v)
		fmt.Print()
	}
	return []string{"open", "close"}, values
}

func orderIsInTheSecondResult(m map[entry]string) {
	steps, values := listParts(m) // want
	fmt.Println(steps, values)
}
