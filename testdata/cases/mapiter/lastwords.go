package mapiter

import (
	"errors"
	"fmt"
	"os"
)

func die() { os.Exit(2) }

func ExitsAtABadEntry(m map[string]int) {
	for name, n := range m {
		if n < 0 {
			fmt.Println("negative:", name)
			os.Exit(1)
		}
		if n > 9 {
			fmt.Println("too large:", name)
			die()
		}
	}
}

func FailsAtABadEntry(groups map[string]map[string]int) error {
	for group, m := range groups {
		for name, n := range m {
			switch n {
			case 1, 2:
			default:
				fmt.Println("not supported:", group, name)
				return errors.New("bad setting")
			}
		}
	}
	return nil
}

func ListsAllThenExits(m map[string]int) {
	if len(m) > 0 {
		for name := range m { // want `reaches the output`
			fmt.Println(name)
		}
		os.Exit(1)
	}
}

func ListsUntilABadEntry(m map[string]int) error {
	for name, n := range m { // want `reaches the output`
		if n > 0 {
			fmt.Println(name)
			continue
		}
		fmt.Println("stopping")
		return errors.New("bad setting")
	}
	return nil
}

func PrintsTheFirstAndSucceeds(m map[string]int) {
	for name, n := range m { // want `reaches the output`
		if n > 0 {
			fmt.Println(name)
			os.Exit(0)
		}
	}
}

func FailsOnlyTheClosure(m map[string]int, file *os.File) {
	for name := range m { // want `reaches the output`
		_ = func() error {
			fmt.Fprintln(file, name)
			return errors.New("not done")
		}()
	}
}

func SeparatesAllButTheLast(m map[string]int, total int) (text string) {
	n := 1
	for name := range m { // want `map order of m reaches the text`
		text += name
		if n != total {
			text += "&"
		}
		n++
	}
	return text
}

func verify(n int) error {
	if n < 0 {
		fmt.Println("negative:", n)
		return errors.New("negative")
	}
	return nil
}

func spell(v any) string {
	switch v := v.(type) {
	case string:
		return v
	default:
		fmt.Println("not handled:", v)
	}
	return ""
}

func CalleesComplain(m map[string]int) {
	for _, n := range m {
		_, _ = verify(n), spell(n)
	}
}

func printEach(names []string) {
	for _, name := range names {
		fmt.Println(name)
	}
}

func ReportsThroughAHelperThenExits(m map[string]int) {
	var names []string
	for name := range m { // want `reaches the output`
		names = append(names, name)
	}
	printEach(names)
	os.Exit(1)
}

// What a function does counts, and not what it is called.
func step(format string, args ...any) { fmt.Fprintf(os.Stderr, format, args...) }

func logStep(format string, args ...any) { fmt.Printf(format, args...) }

func PrintsThroughWrappers(m map[string]int) {
	for name := range m {
		step("%s", name)
	}
	for name := range m { // want `reaches the output`
		logStep("%s", name)
	}
}

func HasAll(want, got map[string]int) bool {
	for name := range want {
		if got[name] == 0 {
			fmt.Println("missing:", name)
			return false
		}
	}
	return true
}

func ListsAllThatAreMissing(want, got map[string]int) bool {
	for name := range want { // want `reaches the output`
		if got[name] == 0 {
			fmt.Println("missing:", name)
		}
	}
	return false
}

func RepliesWithTheFirstError(m map[string]int, reply *os.File) {
	for name, n := range m {
		if err := verify(n); err != nil {
			fmt.Fprintln(reply, name, err)
			return
		}
	}
}

func RepliesWithEveryError(m map[string]int, reply *os.File) {
	for name, n := range m { // want `reaches the output`
		if err := verify(n); err != nil {
			fmt.Fprintln(reply, name, err)
		}
	}
}
