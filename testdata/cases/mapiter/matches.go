package mapiter

import (
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	"example.com/cases/in"
)

type resolver struct {
	aliases map[string]string
}

func newResolver() *resolver {
	return &resolver{aliases: map[string]string{"a": "x", "a/b": "yy", "a/b/c": "zzz", "d": ""}}
}

// Which alias applies is a decision, whatever becomes of the path.
func (r *resolver) resolve(path string) string {
	for alias, target := range r.aliases { // want `decides which of several matches`
		if strings.HasPrefix(path, alias) && (len(path) == len(alias) || path[len(alias)] == '/') {
			path = target + path[len(alias):]
			break
		}
	}
	return path
}

func LeakyPrefixUpToASlash() in.Result { return in.Result{Text: newResolver().resolve("a/b/c/d")} }

func (r *resolver) isAliased(path string) bool {
	for alias := range r.aliases {
		if strings.HasPrefix(path, alias) && (len(path) == len(alias) || path[len(alias)] == '/') {
			return true
		}
	}
	return false
}

func CleanAnyPrefixWillDo() bool { return newResolver().isAliased("a/b/c/d") }

type cloakroom struct {
	hooks   []string
	tickets map[string]int
}

func (c *cloakroom) hang(coat string) int {
	c.hooks = append(c.hooks, coat)
	return len(c.hooks)
}

func (c *cloakroom) takeAll(coats map[string]int) {
	for coat := range coats { // want `decides the numbers`
		c.tickets[coat] = c.hang(coat)
	}
}

func (c *cloakroom) open(coats map[string]int) { c.takeAll(coats) }

func newCloakroom(coats map[string]int) *cloakroom {
	c := &cloakroom{tickets: map[string]int{}}
	c.open(coats)
	return c
}

func LeakyNumbersFromFarBelow() in.Result {
	return in.Hash(string(rune(newCloakroom(in.Counts()).tickets["ant"])))
}

func CleanOnlyTheHoldersOfNumbers() in.Result {
	return in.Hash(slices.Sorted(maps.Keys(newCloakroom(in.Counts()).tickets))...)
}

type labels map[string]int

func (l labels) MarshalYAML() (any, error) {
	return slices.Collect(maps.Keys(l)), nil // want `reaches the encoder in what calls MarshalYAML`
}

func LeakyMarshalYAML() any {
	v, _ := labels(in.Counts()).MarshalYAML()
	return v
}

type settingsMap map[string]int

func (s settingsMap) MarshalYAML() (any, error) { return maps.Clone(s), nil }

func CleanMarshalYAML() any {
	v, _ := settingsMap(in.Counts()).MarshalYAML()
	return v
}

var (
	endings  = map[string]string{"s": "", "es": "e", "ies": "y", "ries": "ry!"}
	suffixes = map[string]string{"ing": "", "ed": "e", "ies": "y"}
)

func LeakyTableWithNestedKeys() in.Result {
	word := "berries"
	for ending, plain := range endings { // want `decides which entry`
		if strings.HasSuffix(word, ending) {
			word = word[:len(word)-len(ending)] + plain
			break
		}
	}
	return in.Hash(word)
}

func CleanTableWithNoNestedKeys() in.Result {
	word := "berries"
	for suffix, plain := range suffixes {
		if strings.HasSuffix(word, suffix) {
			word = word[:len(word)-len(suffix)] + plain
			break
		}
	}
	return in.Hash(word)
}

type cage struct{ name, owner string }

func (z *zoo) penOf(owner, name string) string {
	pens := map[int]cage{}
	for i, name := range in.Names() {
		pens[i] = cage{name, "keeper"}
	}
	for _, p := range maps.Clone(pens) { // want `decides which entry`
		if p.owner != owner {
			continue
		}
		if p.name == name || p.name == strings.ToLower(name) {
			return p.name
		}
	}
	return ""
}

func LeakyTwoNamesAfterAFilter() in.Result { return in.Hash(new(zoo).penOf("keeper", "Jay")) }

func filled(text string, values map[string]int) string {
	var pairs []string
	for name, n := range values {
		pairs = append(pairs, "{"+name+"}", strconv.Itoa(n))
	}
	return strings.NewReplacer(pairs...).Replace(text)
}

func CleanDelimitedPlaceholders() in.Result {
	return in.Hash(filled("{a} {ab}", map[string]int{"a": 1, "ab": 2}))
}

func expanded(text string, values map[string]int) string {
	var pairs []string
	for name, n := range values { // want `reaches the hash`
		pairs = append(pairs, "$"+name, strconv.Itoa(n))
	}
	return strings.NewReplacer(pairs...).Replace(text)
}

func LeakyOpenPlaceholders() in.Result {
	return in.Hash(expanded("$abcd", map[string]int{"a": 1, "ab": 2, "abc": 3, "abcd": 4}))
}

type consoleLogger struct{ muted bool }

func (l consoleLogger) line(text string) {
	if !l.muted {
		os.Stdout.WriteString(text)
	}
}

func CleanLoggerWritesToStandardOutput() bool {
	for name := range in.Counts() {
		consoleLogger{muted: true}.line(name)
	}
	return true
}
