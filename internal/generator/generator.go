// Package generator makes small programs that combine sources, carriers, cures
// and sinks. It does not know which of them leak: its test runs them to find
// out, and compares that with what detvet says.
//
// The test also applies detvet's fixes, and holds them to this law: a fixed
// program does one of the things that it could do before, and always the same
// one.
package generator

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
)

// A Program is the file of one function, Case<N>(w io.Writer) string.
type Program struct {
	Name       string
	Family     Family
	Concurrent bool // an order in it comes from goroutines
	Sources    int  // the pieces in which an order starts
	Pieces     []string
	Source     string
}

// A Family says what a program is made to test.
type Family int

const (
	// Plain programs pass on a list of keys. The analyzers should find their
	// leaks, and nothing else.
	Plain Family = iota
	// Fragile programs have code whose meaning a careless fix would change.
	Fragile
)

// A piece is code that makes the list $out from the list $in. Its own variables
// and declarations start with $ too. A piece that joins two lists finds the
// earlier one in $first.
type piece struct {
	name, code, decls string
	concurrent        bool // it gathers the results of goroutines
	modern            bool // it needs the loops of Go 1.23
}

// New returns program number n of a seed. The families take turns.
func New(seed uint64, n int) Program {
	random := rand.New(rand.NewPCG(seed, uint64(n)))
	if n%2 == 0 {
		return assemble(n, Plain, "", plainPieces(random))
	}
	pieces := fragilePieces(random)
	version := ""
	if random.IntN(4) == 0 && !slices.ContainsFunc(pieces, func(p piece) bool { return p.modern }) {
		version = pick(random, []string{"go1.21", "go1.22"})
	}
	return assemble(n, Fragile, version, pieces)
}

func pick[T any](random *rand.Rand, from []T) T { return from[random.IntN(len(from))] }

func plainPieces(random *rand.Rand) []piece {
	pieces := []piece{pick(random, sources)}
	for range random.IntN(5) {
		pieces = append(pieces, step(random))
	}
	return append(pieces, pick(random, sinks))
}

func fragilePieces(random *rand.Rand) []piece {
	var pieces []piece
	switch roll := random.IntN(10); {
	case roll < 6:
		pieces = []piece{fragileSource(random)}
	case roll < 8:
		pieces = []piece{anySource(random), newSort(random)}
	default:
		pieces = []piece{anySource(random), anySource(random), pick(random, joins)}
	}
	for range random.IntN(3) {
		pieces = append(pieces, step(random))
	}
	return append(pieces, pick(random, sinks))
}

func fragileSource(random *rand.Rand) piece {
	if random.IntN(6) == 0 {
		return pick(random, fragileSources)
	}
	return newLoop(random)
}

func anySource(random *rand.Rand) piece {
	if random.IntN(2) == 0 {
		return pick(random, sources)
	}
	return fragileSource(random)
}

// step returns a piece for the way from a source to a sink.
func step(random *rand.Rand) piece {
	switch roll := random.IntN(10); {
	case roll < 6:
		return pick(random, carriers)
	case roll < 8:
		return pick(random, cures)
	default:
		return pick(random, spoilers)
	}
}

// assemble chains the pieces into a file for a version of Go, or for the
// module's version if that is empty.
func assemble(n int, family Family, version string, pieces []piece) Program {
	p := Program{Name: fmt.Sprintf("Case%d", n), Family: family}
	var body, decls strings.Builder
	for i, piece := range pieces {
		expand := func(code string) string {
			return localName.ReplaceAllStringFunc(code, func(name string) string {
				if offset, ok := listOffsets[name]; ok {
					return fmt.Sprintf("list%d", i+offset)
				}
				return fmt.Sprintf("%s%d_%d", name[1:], n, i)
			}) + "\n"
		}
		p.Pieces = append(p.Pieces, piece.name)
		p.Concurrent = p.Concurrent || piece.concurrent
		if !strings.Contains(piece.code, "$in") || strings.Contains(piece.code, "in.Refill") {
			p.Sources++
		}
		body.WriteString("// " + piece.name + "\n" + expand(piece.code))
		decls.WriteString(expand(piece.decls))
	}
	code := fmt.Sprintf("func %s(w io.Writer) string {\n%s}\n%s", p.Name, &body, &decls)
	if version != "" {
		p.Source = "//go:build " + version + "\n\n"
	}
	p.Source += "package cases\n\n"
	withoutComments := comment.ReplaceAllString(code, "")
	for _, path := range imports {
		if strings.Contains(withoutComments, path[strings.LastIndexByte(path, '/')+1:]+".") {
			p.Source += fmt.Sprintf("import %q\n", path)
		}
	}
	p.Source += "\n" + code
	return p
}

var (
	localName   = regexp.MustCompile(`\$\w+`)
	comment     = regexp.MustCompile(`//.*`)
	listOffsets = map[string]int{"$first": -1, "$in": 0, "$out": 1}
)

var imports = strings.Fields(`bytes cmp crypto/sha256 encoding/json fmt hash/fnv io maps math reflect slices sort strconv
	strings sync example.com/cases/in example.com/cases/lib`)
