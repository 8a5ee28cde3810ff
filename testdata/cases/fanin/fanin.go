package fanin

import (
	"errors"
	"fmt"
	"hash/fnv"
	"io"
	"slices"
	"sort"
	"strconv"
	"strings"
	"sync"
	"time"

	"example.com/cases/in"
	"example.com/cases/lib"
)

func LeakyAppend() in.Result {
	var mu sync.Mutex
	var wg sync.WaitGroup
	var out []string
	for _, name := range in.Names() {
		wg.Go(func() { // want `the order in which goroutines finish reaches the hash`
			r := in.Slow(name)
			mu.Lock()
			defer mu.Unlock()
			out = append(out, r)
		})
	}
	wg.Wait()
	return in.Hash(out...)
}

func CleanAppendSorted() in.Result {
	var mu sync.Mutex
	var wg sync.WaitGroup
	var out []string
	for _, name := range in.Names() {
		wg.Go(func() {
			r := in.Slow(name)
			mu.Lock()
			defer mu.Unlock()
			out = append(out, r)
		})
	}
	wg.Wait()
	sort.Strings(out)
	return in.Hash(out...)
}

func LeakyTiedSort() in.Result {
	var mu sync.Mutex
	var wg sync.WaitGroup
	var out []string
	for _, name := range in.Names() {
		wg.Go(func() { // want `leaves ties|break ties`
			r := in.Slow(name)
			mu.Lock()
			defer mu.Unlock()
			out = append(out, r)
		})
	}
	wg.Wait()
	sort.SliceStable(out, func(i, j int) bool { return len(out[i]) < len(out[j]) })
	return in.Hash(out...)
}

func LeakyBuilder() string {
	var mu sync.Mutex
	var wg sync.WaitGroup
	var b strings.Builder
	for _, name := range in.Names() {
		wg.Go(func() { // want `the order in which goroutines finish reaches the text`
			r := in.Slow(name)
			mu.Lock()
			defer mu.Unlock()
			b.WriteString(r)
		})
	}
	wg.Wait()
	return b.String()
}

func CleanCounted() string {
	var mu sync.Mutex
	var wg sync.WaitGroup
	total := 0
	for _, name := range in.Names() {
		wg.Go(func() {
			r := in.Slow(name)
			mu.Lock()
			defer mu.Unlock()
			total += len(r)
		})
	}
	wg.Wait()
	return strconv.Itoa(total)
}

func LeakySharedHash() in.Result {
	var mu sync.Mutex
	var wg sync.WaitGroup
	h := fnv.New64()
	for _, name := range in.Names() {
		wg.Go(func() { // want `the order in which goroutines finish reaches the hash in io\.WriteString`
			r := in.Slow(name)
			mu.Lock()
			defer mu.Unlock()
			io.WriteString(h, r)
		})
	}
	wg.Wait()
	return in.Result{Text: fmt.Sprint(h.Sum64())}
}

func CleanOwnKey() string {
	var mu sync.Mutex
	var wg sync.WaitGroup
	out := map[string]string{}
	for _, name := range in.Names() {
		wg.Go(func() {
			r := in.Slow(name)
			mu.Lock()
			defer mu.Unlock()
			out[name] = r
		})
	}
	wg.Wait()
	return fmt.Sprint(out)
}

func LeakyLastWins() string {
	var mu sync.Mutex
	var wg sync.WaitGroup
	last := ""
	for _, name := range in.Names() {
		wg.Go(func() { // want `decides which entry`
			r := in.Slow(name)
			mu.Lock()
			defer mu.Unlock()
			last = r
		})
	}
	wg.Wait()
	return last
}

func CleanGreatest() string {
	var mu sync.Mutex
	var wg sync.WaitGroup
	last := ""
	for _, name := range in.Names() {
		wg.Go(func() {
			r := in.Slow(name)
			mu.Lock()
			defer mu.Unlock()
			if r > last {
				last = r
			}
		})
	}
	wg.Wait()
	return last
}

func LeakyFirstWins() string {
	var mu sync.Mutex
	var wg sync.WaitGroup
	first := ""
	for _, name := range in.Names() {
		wg.Go(func() { // want `no later sort`
			r := in.Slow(name)
			mu.Lock()
			defer mu.Unlock()
			if first == "" {
				first = r
			}
		})
	}
	wg.Wait()
	return first
}

func LeakyLimit() in.Result {
	var mu sync.Mutex
	var wg sync.WaitGroup
	var out []string
	for _, name := range in.Names() {
		wg.Go(func() { // want `no later sort`
			r := in.Slow(name)
			mu.Lock()
			defer mu.Unlock()
			if len(out) < 3 {
				out = append(out, r)
			}
		})
	}
	wg.Wait()
	sort.Strings(out)
	return in.Hash(out...)
}

func LeakyDedupe() in.Result {
	var mu sync.Mutex
	var wg sync.WaitGroup
	var out []string
	seen := map[int]bool{}
	for _, name := range in.Names() {
		wg.Go(func() { // want `no later sort`
			r := in.Slow(name)
			mu.Lock()
			defer mu.Unlock()
			if !seen[len(r)] {
				seen[len(r)] = true
				out = append(out, r)
			}
		})
	}
	wg.Wait()
	sort.Strings(out)
	return in.Hash(out...)
}

func CleanDedupeOfEquals() in.Result {
	var mu sync.Mutex
	var wg sync.WaitGroup
	var out []string
	seen := map[string]bool{}
	for _, name := range in.Names() {
		wg.Go(func() {
			r := in.Slow(name)
			mu.Lock()
			defer mu.Unlock()
			if !seen[r] {
				seen[r] = true
				out = append(out, r)
			}
		})
	}
	wg.Wait()
	sort.Strings(out)
	return in.Hash(out...)
}

func LeakyNumbered() string {
	var mu sync.Mutex
	var wg sync.WaitGroup
	ids := map[string]int{}
	for _, name := range in.Names() {
		wg.Go(func() { // want `decides the numbers`
			r := in.Slow(name)
			mu.Lock()
			defer mu.Unlock()
			ids[r] = len(ids)
		})
	}
	wg.Wait()
	return fmt.Sprint(ids)
}

func LeakyThroughMethod() in.Result {
	var mu sync.Mutex
	var wg sync.WaitGroup
	var list lib.List
	for _, name := range in.Names() {
		wg.Go(func() { // want `the order in which goroutines finish reaches the hash in sha256\.Sum256`
			r := in.Slow(name)
			mu.Lock()
			defer mu.Unlock()
			list.Add(r)
		})
	}
	wg.Wait()
	return in.Hash(list.Items()...)
}

func CleanProgress() in.Result {
	var mu sync.Mutex
	var wg sync.WaitGroup
	for _, name := range in.Names() {
		wg.Go(func() {
			r := in.Slow(name)
			mu.Lock()
			defer mu.Unlock()
			if r == "" {
				fmt.Println("done", r)
			}
			fmt.Fprintln(progress, r)
		})
	}
	wg.Wait()
	return in.Result{}
}

var progress io.Writer = &struct{ io.Writer }{io.Discard}

func CleanErrors() int {
	var mu sync.Mutex
	var wg sync.WaitGroup
	var errs []error
	for _, name := range in.Names() {
		wg.Go(func() {
			r := in.Slow(name)
			mu.Lock()
			defer mu.Unlock()
			errs = append(errs, errors.New(r))
		})
	}
	wg.Wait()
	return len(errors.Join(errs...).Error())
}

func CleanOwnIndex() in.Result {
	var wg sync.WaitGroup
	out := make([]string, len(in.Names()))
	for i, name := range in.Names() {
		wg.Go(func() { out[i] = in.Slow(name) })
	}
	wg.Wait()
	return in.Hash(out...)
}

func CleanOwnPointer() in.Result {
	var wg sync.WaitGroup
	names := in.Names()
	out := make([]string, len(names))
	for i := 0; i < len(names); i++ {
		wg.Add(1)
		go func(name string, slot *string) { defer wg.Done(); *slot = in.Slow(name) }(names[i], &out[i])
	}
	wg.Wait()
	return in.Hash(out...)
}

func CleanOneAtATime() in.Result {
	var wg sync.WaitGroup
	var out []string
	for _, name := range in.Names() {
		wg.Go(func() { out = append(out, in.Slow(name)) })
		wg.Wait()
	}
	return in.Hash(out...)
}

func LeakyChannel() in.Result {
	names := in.Names()
	results := make(chan string, len(names))
	for _, name := range names {
		go func() { results <- in.Slow(name) }() // want `the order in which goroutines finish reaches the hash in sha256\.Sum256`
	}
	var out []string
	for range names {
		out = append(out, <-results)
	}
	return in.Hash(out...)
}

func CleanChannelSorted() in.Result {
	names := in.Names()
	results := make(chan string, len(names))
	for _, name := range names {
		go func() { results <- in.Slow(name) }()
	}
	var out []string
	for range names {
		out = append(out, <-results)
	}
	slices.Sort(out)
	return in.Hash(out...)
}

func LeakyFirstAnswer() string {
	names := in.Names()
	results := make(chan string, len(names))
	for _, name := range names {
		go func() { results <- in.Slow(name) }() // want `decides which entry`
	}
	return <-results
}

func CleanChannelIntoSet() string {
	names := in.Names()
	results := make(chan string, len(names))
	for _, name := range names {
		go func() { results <- in.Slow(name) }()
	}
	set := map[string]bool{}
	for range names {
		set[<-results] = true
	}
	return fmt.Sprint(set)
}

func LeakySelect() string {
	names := in.Names()
	results := make(chan string, len(names))
	for _, name := range names {
		go func() { results <- in.Slow(name) }() // want `the order in which goroutines finish reaches the text`
	}
	text := ""
	for {
		select {
		case r := <-results:
			text += r
		case <-time.After(20 * time.Millisecond):
			return text
		}
	}
}

func work(jobs <-chan string, results chan<- string) {
	for job := range jobs {
		results <- in.Slow(job)
	}
}

func LeakyPool() in.Result {
	jobs, results := make(chan string, 20), make(chan string, 20)
	for range 4 {
		go work(jobs, results) // want `the order in which goroutines finish reaches the hash in sha256\.Sum256`
	}
	for _, name := range in.Names() {
		jobs <- name
	}
	close(jobs)
	var out []string
	for range in.Names() {
		out = append(out, <-results)
	}
	return in.Hash(out...)
}

func CleanPoolSorted() in.Result {
	jobs, results := make(chan string, 20), make(chan string, 20)
	for range 4 {
		go work(jobs, results)
	}
	for _, name := range in.Names() {
		jobs <- name
	}
	close(jobs)
	var out []string
	for range in.Names() {
		out = append(out, <-results)
	}
	slices.Sort(out)
	return in.Hash(out...)
}

func CleanOneWorker() in.Result {
	jobs, results := make(chan string, 20), make(chan string, 20)
	go work(jobs, results)
	for _, name := range in.Names() {
		jobs <- name
	}
	close(jobs)
	var out []string
	for range in.Names() {
		out = append(out, <-results)
	}
	return in.Hash(out...)
}

func LeakyTwoSenders() in.Result {
	results := make(chan string)
	go func() { results <- in.Slow("a") }()
	go func() { results <- in.Slow("b") }() // want `the order in which goroutines finish reaches the hash in sha256\.Sum256`
	var out []string
	for range 2 {
		out = append(out, <-results)
	}
	return in.Hash(out...)
}

func CleanTwoSummands() string {
	results := make(chan int)
	go func() { results <- len(in.Slow("a")) }()
	go func() { results <- len(in.Slow("bc")) }()
	return strconv.Itoa(<-results + <-results)
}

func LeakyOtherPackage() in.Result {
	return in.Hash(lib.Gather(in.Names(), in.Slow)...) // want `the order in which goroutines finish .* reaches the hash in sha256\.Sum256`
}

func CleanOtherPackageSorted() in.Result {
	out := lib.Gather(in.Names(), in.Slow)
	slices.Sort(out)
	return in.Hash(out...)
}

func LeakyStartedFromMap() in.Result {
	var mu sync.Mutex
	var wg sync.WaitGroup
	var out []string
	for name := range in.Counts() {
		wg.Go(func() { // want `the order in which goroutines finish reaches the hash in sha256\.Sum256`
			r := in.Slow(name)
			mu.Lock()
			defer mu.Unlock()
			out = append(out, r)
		})
	}
	wg.Wait()
	return in.Hash(out...)
}

func CleanCounterReadAfterTheStart() string {
	var wg sync.WaitGroup
	var b strings.Builder
	for batch := 0; batch < 8; batch += 2 {
		wg.Add(1)
		go func() {
			defer wg.Done()
			in.Slow("x")
		}()
		fmt.Fprintln(&b, "started", batch)
	}
	wg.Wait()
	return b.String()
}

func CleanRoundSelectsOnItsGoroutine() string {
	var b strings.Builder
	for _, name := range in.Names() {
		done, failed := make(chan struct{}), make(chan error)
		go func() {
			b.WriteString(in.Slow(name))
			close(done)
		}()
		select {
		case <-done:
		case <-failed:
		}
	}
	return b.String()
}

func LeakyRoundOnlyPolls() string {
	var mu sync.Mutex
	var wg sync.WaitGroup
	var b strings.Builder
	stop := make(chan struct{})
	for _, name := range in.Names() {
		wg.Add(1)
		go func() { // want `the order in which goroutines finish`
			defer wg.Done()
			text := in.Slow(name)
			mu.Lock()
			defer mu.Unlock()
			b.WriteString(text)
		}()
		select {
		case <-stop:
		default:
		}
	}
	wg.Wait()
	return b.String()
}
