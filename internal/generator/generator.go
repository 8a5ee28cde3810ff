// Package generator makes small programs that combine sources, carriers, cures
// and sinks. It does not know which of them leak: its test runs them to find
// out, and compares that with what detvet says.
package generator

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
)

// A Program is the file of one function, Case<N>(w io.Writer) string.
type Program struct {
	Name   string
	Pieces []string
	Source string
}

// A piece is code that makes the list $out from the list $in. Its own variables
// and declarations start with $ too.
type piece struct{ name, code, decls string }

// New returns program number n of a seed.
func New(seed uint64, n int) Program {
	random := rand.New(rand.NewPCG(seed, uint64(n)))
	pick := func(from []piece) piece { return from[random.IntN(len(from))] }
	pieces := []piece{pick(sources)}
	for range random.IntN(5) {
		switch roll := random.IntN(10); {
		case roll < 6:
			pieces = append(pieces, pick(carriers))
		case roll < 8:
			pieces = append(pieces, pick(cures))
		default:
			pieces = append(pieces, pick(spoilers))
		}
	}
	pieces = append(pieces, pick(sinks))

	p := Program{Name: fmt.Sprintf("Case%d", n)}
	var body, decls strings.Builder
	for i, piece := range pieces {
		expand := func(code string) string {
			code = strings.NewReplacer("$in", fmt.Sprintf("list%d", i), "$out", fmt.Sprintf("list%d", i+1)).Replace(code)
			return localName.ReplaceAllString(code, fmt.Sprintf("${1}%d_%d", n, i)) + "\n"
		}
		p.Pieces = append(p.Pieces, piece.name)
		body.WriteString("// " + piece.name + "\n" + expand(piece.code))
		decls.WriteString(expand(piece.decls))
	}
	code := fmt.Sprintf("func %s(w io.Writer) string {\n%s}\n%s", p.Name, &body, &decls)
	p.Source = "package cases\n\n"
	for _, path := range imports {
		if strings.Contains(code, path[strings.LastIndexByte(path, '/')+1:]+".") {
			p.Source += fmt.Sprintf("import %q\n", path)
		}
	}
	p.Source += "\n" + code
	return p
}

var localName = regexp.MustCompile(`\$(\w+)`)

var imports = strings.Fields(`bytes cmp crypto/sha256 encoding/json fmt hash/fnv io maps reflect slices sort strconv
	strings sync example.com/cases/in example.com/cases/lib`)
