// Scripted is "detvet fix" with an analyzer that takes its findings from comments.
//
//	/*fix "old" "new" …*/
//
// is a finding, whose fix removes the comment and replaces the first "old" in
// the file by "new". An "old" that starts with ^ is kept, with "new" before it.
// The fix of /*stay …*/ leaves the comment, and /*say "message"*/ has no fix.
// At /*save*/, the file changes on disk during the analysis.
package main

import (
	"context"
	"encoding/json"
	"flag"
	"go/ast"
	"go/token"
	"os"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/unitchecker"

	"github.com/detvet/detvet/internal/repair"
	"github.com/detvet/detvet/internal/vet"
)

var analyzers = []*analysis.Analyzer{{Name: "scripted", Doc: "follow the comments", Run: run}}

func main() {
	if os.Args[1] == "fix" {
		os.Exit(repair.Main(context.Background(), analyzers, os.Args[2:], os.Stdout, os.Stderr))
	}
	flag.Func(vet.ReceiptFlag, "", func(string) error {
		unit := new(unitchecker.Config)
		vet.PrintReceipt(unit, analyzers, func(*analysis.Pass) vet.Notes { return vet.Notes{} })
		data, err := os.ReadFile(os.Args[len(os.Args)-1])
		if err != nil {
			return err
		}
		return json.Unmarshal(data, unit)
	})
	unitchecker.Main(analyzers...)
}

var quoted = regexp.MustCompile(`"(\\.|[^"\\])*"`)

func run(pass *analysis.Pass) (any, error) {
	for _, file := range pass.Files {
		name := pass.Fset.File(file.Pos()).Name()
		text, err := os.ReadFile(name)
		if err != nil {
			return nil, err
		}
		for _, group := range file.Comments {
			for _, c := range group.List {
				words := quoted.FindAllString(c.Text, -1)
				for i := range words {
					words[i], _ = strconv.Unquote(words[i])
				}
				switch verb, _, _ := strings.Cut(strings.Trim(c.Text, "/*"), " "); verb {
				case "say":
					pass.Report(analysis.Diagnostic{Pos: c.Pos(), Message: words[0]})
				case "fix":
					report(pass, c, append(replacements(file, string(text), words), analysis.TextEdit{Pos: c.Pos(), End: c.End()}))
				case "stay":
					report(pass, c, replacements(file, string(text), words))
				case "save":
					if !strings.HasSuffix(string(text), "// saved\n") {
						if err := os.WriteFile(name, append(text, "// saved\n"...), 0o666); err != nil {
							return nil, err
						}
					}
				}
			}
		}
	}
	return nil, nil
}

func report(pass *analysis.Pass, c *ast.Comment, edits []analysis.TextEdit) {
	pass.Report(analysis.Diagnostic{Pos: c.Pos(), Message: "a comment; do it", SuggestedFixes: []analysis.SuggestedFix{{Message: "Do it", TextEdits: edits}}})
}

func replacements(file *ast.File, text string, pairs []string) (edits []analysis.TextEdit) {
	for ; len(pairs) >= 2; pairs = pairs[2:] {
		old, insert := strings.CutPrefix(pairs[0], "^")
		edit := analysis.TextEdit{Pos: file.FileStart + token.Pos(strings.Index(text, old)), NewText: []byte(pairs[1])}
		if edit.End = edit.Pos; !insert {
			edit.End += token.Pos(len(old))
		}
		edits = append(edits, edit)
	}
	return edits
}
