package fanin

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"example.com/cases/in"
)

func LeakyCollectorStartedFirst() in.Result {
	results, done := make(chan string), make(chan bool)
	var out []string
	go func() {
		for r := range results {
			out = append(out, r)
		}
		done <- true
	}()
	var wg sync.WaitGroup
	for _, name := range in.Names() {
		wg.Go(func() { results <- in.Slow(name) }) // want `the order in which goroutines finish reaches the hash in sha256\.Sum256`
	}
	wg.Wait()
	close(results)
	<-done
	return in.Hash(out...)
}

func CleanCollectorSorts() in.Result {
	results, done := make(chan string), make(chan bool)
	var out []string
	go func() {
		for r := range results {
			out = append(out, r)
		}
		slices.Sort(out)
		done <- true
	}()
	var wg sync.WaitGroup
	for _, name := range in.Names() {
		wg.Go(func() { results <- in.Slow(name) })
	}
	wg.Wait()
	close(results)
	<-done
	return in.Hash(out...)
}

func LeakyEncodedAsTheyFinish() in.Result {
	return in.Capture(func(w io.Writer) {
		var mu sync.Mutex
		var wg sync.WaitGroup
		for _, name := range in.Names() {
			wg.Go(func() { // want `the order in which goroutines finish reaches the JSON from json\.NewEncoder\(w\)\.Encode`
				r := in.Slow(name)
				mu.Lock()
				defer mu.Unlock()
				json.NewEncoder(w).Encode(r)
			})
		}
		wg.Wait()
	})
}

func CleanChannelEach() in.Result {
	var results []chan string
	for _, name := range in.Names() {
		c := make(chan string, 1)
		results = append(results, c)
		go func() { c <- in.Slow(name) }()
	}
	var out []string
	for _, c := range results {
		out = append(out, <-c)
	}
	return in.Hash(out...)
}

func eachInParallel(names []string, visit func(string)) {
	var wg sync.WaitGroup
	var mu sync.Mutex
	for _, name := range names {
		wg.Go(func() {
			result := in.Slow(name)
			mu.Lock()
			defer mu.Unlock()
			visit(result)
		})
	}
	wg.Wait()
}

func PrintAsTheyArrive(names []string) {
	eachInParallel(names, func(name string) { fmt.Println(name) })
}

func PrintAfterwards(names []string) {
	var all []string
	eachInParallel(names, func(name string) { all = append(all, name) }) // want `the order in which goroutines finish .* reaches the output of fmt\.Println`
	for _, name := range all {
		fmt.Println(name)
	}
}

type lane struct{ log *strings.Builder }

func (l *lane) note(s string) { l.log.WriteString(in.Slow(s)) }

func CleanEachHasItsOwnLane() string {
	names := in.Names()
	lanes := make([]*lane, len(names))
	for i := range lanes {
		lanes[i] = &lane{new(strings.Builder)}
	}
	var wg sync.WaitGroup
	for i := range lanes {
		own := lanes[i]
		wg.Go(func() { own.note(names[i]) })
	}
	wg.Wait()
	return lanes[0].log.String()
}

func LeakyAllShareOneLane() string {
	names, lanes := in.Names(), []*lane{{new(strings.Builder)}}
	var wg sync.WaitGroup
	var mu sync.Mutex
	for i := range names {
		shared := lanes[0]
		wg.Go(func() { // want `goroutines finish`
			in.Slow("")
			mu.Lock()
			defer mu.Unlock()
			shared.note(names[i])
		})
	}
	wg.Wait()
	return lanes[0].log.String()
}

type server struct {
	mu       sync.Mutex
	sessions []string
}

func (s *server) Serve(requests <-chan string) {
	for r := range requests {
		go func() {
			s.mu.Lock()
			defer s.mu.Unlock()
			s.sessions = append(s.sessions, r)
		}()
	}
}

func (s *server) Save(w io.Writer) { json.NewEncoder(w).Encode(s.sessions) }

type batch struct {
	mu   sync.Mutex
	done []string
}

func (b *batch) Run(names []string) {
	var wg sync.WaitGroup
	for _, name := range names {
		wg.Go(func() { // want `goroutines finish`
			b.mu.Lock()
			defer b.mu.Unlock()
			b.done = append(b.done, name)
		})
	}
	wg.Wait()
}

func (b *batch) Save(w io.Writer) { json.NewEncoder(w).Encode(b.done) }

func CleanReceivedInTheSameRound() in.Result {
	results := make(chan string)
	var out []string
	for _, name := range in.Names() {
		go func() { results <- in.Slow(name) }()
		out = append(out, <-results)
	}
	return in.Hash(out...)
}

func askAll(servers []string) (answers []string) {
	results := make(chan string)
	for _, server := range servers {
		go func() { results <- in.Slow(server) }()
	}
	for range servers {
		answers = append(answers, <-results)
	}
	return answers
}

func CleanAsksOneServer() in.Result { return in.Hash(askAll([]string{"a"})...) }

func LeakyAsksSeveralServers() in.Result {
	return in.Hash(askAll([]string{"a", "b", "c", "d"})...) // want `the order in which goroutines finish .* reaches the hash in sha256\.Sum256`
}

func relay(enc *json.Encoder, message string) { enc.Encode(message) }

func RelaysMessages(enc *json.Encoder, messages <-chan string) {
	for message := range messages {
		go relay(enc, message)
	}
}

func RelaysABatch(enc *json.Encoder, messages []string) {
	for _, message := range messages {
		go relay(enc, message) // want `reaches the JSON`
	}
}
