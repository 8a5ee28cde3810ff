package mapiter

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"example.com/cases/in"
)

// The entry of a round is kept by a variable from outside the loop, or by a function literal.

func LeakyAssignedVariables() string {
	var lines []string
	var k string
	var n int
	for k, n = range in.Counts() { // want `map order of in.Counts\(\) reaches the text that LeakyAssignedVariables returns`
		lines = append(lines, k+strconv.Itoa(n))
	}
	return strings.Join(lines, ",")
}

func CleanAssignedVariables() string {
	var k string
	var n, total int
	for k, n = range in.Counts() {
		total += len(k) * n
	}
	return strconv.Itoa(total)
}

func LeakyAssignedAndReadLater() string {
	var names []string
	var k string
	for k = range in.Counts() { // want `map order of in.Counts\(\) reaches the text that LeakyAssignedAndReadLater returns`
		names = append(names, k)
	}
	_ = k
	return strings.Join(names, ",")
}

func LeakyListOfClosures() string {
	var later []func() string
	for k := range in.Counts() { // want `map order of in.Counts\(\) reaches the text that LeakyListOfClosures returns`
		later = append(later, func() string { return k })
	}
	text := ""
	for _, f := range later {
		text += f()
	}
	return text
}

func CleanListOfClosuresSorted() string {
	var later []func() string
	for k := range in.Counts() {
		later = append(later, func() string { return k })
	}
	var names []string
	for _, f := range later {
		names = append(names, f())
	}
	slices.Sort(names)
	return strings.Join(names, ",")
}

func CleanListOfEqualClosures() string {
	var later []func() string
	for range in.Counts() {
		later = append(later, func() string { return "?" })
	}
	text := ""
	for _, f := range later {
		text += f()
	}
	return text
}

func LeakyDeferredClosures() string {
	var b strings.Builder
	writeDeferred(&b)
	return b.String()
}

func writeDeferred(w *strings.Builder) {
	for k := range in.Counts() { // want `map order of in.Counts\(\) reaches the text that LeakyDeferredClosures returns`
		defer func() { io.WriteString(w, k) }()
	}
}

func CleanDeferredClosures() string {
	total := 0
	func() {
		for _, n := range in.Counts() {
			defer func() { total += n }()
		}
	}()
	return fmt.Sprint(total)
}
