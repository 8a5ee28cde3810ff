// Loops runs the scenario that its argument names. A comment "blame: NAME" marks
// each line that detvet locate must name for a scenario.
package main

import (
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"
)

func letters(text string) map[string]int {
	m := map[string]int{}
	for i, letter := range strings.Split(text, "") {
		m[letter] = i
	}
	return m
}

func harmless() {
	sum := 0
	for _, n := range letters("abc") {
		sum += n
	}
	fmt.Println(sum, letters("def"), slices.Sorted(maps.Keys(letters("ghi"))))
}

func keys(m map[string]int) []string {
	return slices.Collect(maps.Keys(m)) // blame: helper, twice, stderr, file, stdin
}

// usual is the order that a map has under seed 0. No loop of a scenario finds it out.
var usual = os.Getenv("USUAL")

func main() {
	harmless()
	switch os.Args[1] {
	case "usual":
		fmt.Fprint(os.Stderr, strings.Join(keys(letters("xy")), ""))
	case "helper":
		fmt.Println(slices.Sorted(slices.Values(keys(letters("abc")))))
		fmt.Println(keys(letters("abc"))) // the caller that matters
		fmt.Println(len(keys(letters("abc"))))
	case "three":
		for k := range letters("ab") { // blame: three
			fmt.Println(k)
		}
		fmt.Println(reflect.ValueOf(letters("cd")).MapKeys()[0]) // blame: three
		var shared sync.Map
		shared.Store(1, 1)
		shared.Store(2, 2)
		for k := range shared.Range { // blame: three
			fmt.Println(k)
		}
	case "together":
		a := slices.Collect(maps.Keys(letters("xy"))) // blame: together
		b := slices.Collect(maps.Keys(letters("xy"))) // blame: together
		fmt.Println(a[0] != usual[:1] && b[0] != usual[:1])
	case "agree": // reversing both changes nothing
		a := slices.Collect(maps.Keys(letters("xy"))) // blame: agree
		b := slices.Collect(maps.Keys(letters("xy"))) // blame: agree
		fmt.Println(a[0] == b[0])
	case "twice": // nor does any seed that gives one loop one order
		fmt.Println(slices.Equal(keys(letters("xy")), keys(letters("xy"))))
	case "middle":
		fmt.Println(slices.Collect(maps.Keys(letters("abcde")))[2]) // blame: middle
	case "inserted": // true in one ordinary run of eight, but under one seed in 40,320
		fmt.Println(slices.IsSorted(slices.Collect(maps.Keys(letters("abcdefgh"))))) // blame: inserted
	case "growing":
		m, count := map[int]bool{0: true}, 0
		for k := range m { // blame: growing
			m[k|1] = true
			count++
		}
		fmt.Println(count)
	case "pointers":
		set := map[*string]bool{}
		for k := range letters("abc") {
			set[&k] = true
		}
		for p := range set { // blame: pointers
			fmt.Println(*p)
		}
	case "hidden": // the first failure hides the second
		if slices.Collect(maps.Keys(letters("xy")))[0] == usual[:1] { // blame: hidden
			os.Exit(3)
		}
		if slices.Collect(maps.Keys(letters("xy")))[0] != usual[:1] { // blame: hidden
			os.Exit(4)
		}
	case "hang":
		if slices.Collect(maps.Keys(letters("xy")))[0] != usual[:1] { // blame: hang
			time.Sleep(time.Hour)
		}
	case "goroutines":
		results := make([][]string, 4)
		var wg sync.WaitGroup
		for i := range results {
			wg.Go(func() { results[i] = slices.Collect(maps.Keys(letters("abc"))) }) // blame: goroutines
		}
		wg.Wait()
		fmt.Println(results)
	case "stderr":
		fmt.Fprintln(os.Stderr, keys(letters("ab")))
	case "file":
		os.WriteFile("out.txt", fmt.Append(nil, keys(letters("ab"))), 0o666)
	case "stdin":
		text, _ := io.ReadAll(os.Stdin)
		fmt.Println(keys(letters(string(text))))
	case "clock":
		fmt.Println(keys(letters("ab")), time.Now().UnixNano(), rand.Int64())
	case "coin":
		fmt.Println(rand.N(2))
	case "fail":
		fmt.Fprintln(os.Stderr, "no such table")
		os.Exit(3)
	}
}
