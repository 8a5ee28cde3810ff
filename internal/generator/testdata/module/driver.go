// The driver runs each program before and after its fix, and prints what it
// sees as JSON. The test writes the list of programs to programs.go.
package main

import (
	"encoding/json"
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"sync"

	"example.com/cases/in"
)

type function func(io.Writer) string

// A program has a nil fixed function if no fix was applied.
type program struct{ original, fixed function }

// A sample is what some runs of a function gave.
type sample struct {
	First  string
	Varies bool
	Other  string // a second result, if it varies
}

type observation struct {
	Original, Fixed sample // on the large input
	FixedSmall      sample
	Reproduced      bool // the original gave FixedSmall.First too
}

func main() {
	seen := make([]observation, len(programs))

	in.Choose = rand.Perm
	inParallel(func(i int, p program) {
		seen[i].Original = takeSample(p.original)
		if p.fixed != nil {
			seen[i].Fixed = takeSample(recovering(p.fixed))
		}
	})

	in.Choose = chooseFour
	inParallel(func(i int, p program) {
		if p.fixed != nil {
			small := takeSample(recovering(p.fixed))
			seen[i].FixedSmall = small
			seen[i].Reproduced = !small.Varies && canGive(p.original, small.First)
		}
	})

	if err := json.NewEncoder(os.Stdout).Encode(seen); err != nil {
		log.Fatal(err)
	}
}

// chooseFour takes the first four entries. Half the time it leaves them sorted:
// most fixes settle on that order, and the search would be long if several maps
// had to hit it at once by chance.
func chooseFour(n int) []int {
	chosen := rand.Perm(min(n, 4))
	if rand.N(2) == 0 {
		slices.Sort(chosen)
	}
	return chosen
}

// inParallel visits several programs at a time, since some of them sleep.
func inParallel(visit func(int, program)) {
	var wg sync.WaitGroup
	slots := make(chan struct{}, 16)
	for i, p := range programs {
		slots <- struct{}{}
		wg.Go(func() {
			visit(i, p)
			<-slots
		})
	}
	wg.Wait()
}

func run(f function) string {
	var written strings.Builder
	returned := f(&written)
	return returned + written.String()
}

// recovering makes a panic a result. It is for fixed programs only: an original
// that panics is a mistake in the generator, and stops the driver.
func recovering(f function) function {
	return func(w io.Writer) (result string) {
		defer func() {
			if r := recover(); r != nil {
				result = fmt.Sprint("panic: ", r)
			}
		}()
		return f(w)
	}
}

func takeSample(f function) sample {
	first := run(f)
	for range 99 {
		if other := run(f); other != first {
			return sample{first, true, other}
		}
	}
	return sample{First: first}
}

// canGive runs f until it gives want, or has given nothing new for long. The
// more results f has, the rarer each can be, so patience grows with them.
func canGive(f function, want string) bool {
	seen := map[string]bool{}
	for runs, lastNew := 0, 0; runs < 200_000 && runs-lastNew < 2000+100*len(seen); runs++ {
		result := run(f)
		if result == want {
			return true
		}
		if !seen[result] {
			seen[result], lastNew = true, runs
		}
	}
	return false
}
