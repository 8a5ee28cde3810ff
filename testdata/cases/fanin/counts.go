package fanin

import (
	"slices"
	"strconv"

	"example.com/cases/in"
)

func allOf(n int) (names []string) {
	results := make(chan string, n)
	for i := 0; i < n; i++ {
		go func() { results <- in.Slow(strconv.Itoa(i)) }()
	}
	for i := 0; i < n; i++ {
		names = append(names, <-results)
	}
	slices.Sort(names)
	return names
}

func CleanAsManyAsWereStarted() in.Result { return in.Hash(allOf(8)...) }

func someOf(n, quorum int) (names []string) {
	results := make(chan string, n)
	for i := range n {
		go func() { results <- in.Slow(strconv.Itoa(i)) }() // want `decides which entries`
	}
	for range quorum {
		names = append(names, <-results)
	}
	for i := 0; i < quorum; i++ {
		names = append(names, <-results)
	}
	slices.Sort(names)
	return names
}

func LeakyFewerThanWereStarted() in.Result { return in.Hash(someOf(8, 2)...) }

func CleanUntilAllAreDone() in.Result {
	results, started, done := make(chan string), 0, 0
	for _, name := range in.Names() {
		go func() { results <- in.Slow(name) }()
		started++
	}
	var names []string
	for {
		names = append(names, <-results)
		if done++; done >= started {
			break
		}
	}
	slices.Sort(names)
	return in.Hash(names...)
}

func LeakyUntilSomeAreDone() in.Result {
	results, done := make(chan string, 20), 0
	for _, name := range in.Names() {
		go func() { results <- in.Slow(name) }() // want `decides which entries`
	}
	var names []string
	for {
		names = append(names, <-results)
		if done++; done >= 3 {
			break
		}
	}
	slices.Sort(names)
	return in.Hash(names...)
}
