package main

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/detvet/detvet/internal/guess"
	"github.com/detvet/detvet/internal/testtool"
)

// examplePackage returns a file for the declarations of a doubt's example.
func examplePackage(example string) string {
	header, imports := "", ""
	if strings.HasPrefix(example, "\n// Code generated") {
		header, example, _ = strings.Cut(example, "\n\n")
	}
	for _, importPath := range strings.Fields("bytes container/heap crypto/sha256 encoding/gob encoding/json example.com/library fmt go/format io log maps slices strings " +
		"context os/exec sigs.k8s.io/controller-runtime/pkg/client time") {
		if regexp.MustCompile(`\b` + path.Base(importPath) + `\.[A-Z]`).MatchString(example) {
			imports += fmt.Sprintf("import %q\n", importPath)
		}
	}
	return header + "\n\npackage p\n" + imports + example + "\n"
}

func TestEachDoubtWithholdsItsExample(t *testing.T) {
	archive := `
-- go.mod --
module m

go 1.26

require example.com/library v1.0.0

replace example.com/library => ./library

require sigs.k8s.io/controller-runtime v0.1.0

replace sigs.k8s.io/controller-runtime => ./controller
-- controller/go.mod --
module sigs.k8s.io/controller-runtime

go 1.26
-- controller/pkg/client/client.go --
package client

import "context"

type Reader interface{ List(context.Context, any) error }
-- library/go.mod --
module example.com/library
-- library/library.go --
package library

func AnyKey(m map[string]int) string { for k := range m { return k }; return "" }
`
	for _, d := range guess.All() {
		archive += fmt.Sprintf("-- %s/p.go --\n%s", d, examplePackage(d.Entry().Example))
	}
	dir := testtool.Module(t, archive)
	testtool.Run(t, dir, detvet, "report").Expect(t, 0)
	withheld := explained[overview](t, dir).Withheld
	withheld = append(withheld, explained[explanation](t, dir, "other-module/p.go:7")) // it starts in the library
	for _, d := range guess.All() {
		found := slices.DeleteFunc(slices.Clone(withheld), func(e explanation) bool { return path.Dir(e.Steps[0].File) != d.String() })
		if !slices.ContainsFunc(found, func(e explanation) bool { return e.Why == d.String() }) {
			t.Errorf("the example of %s is not withheld for that reason: %+v", d, found)
		}
	}
}

func TestManualListsTheDoubts(t *testing.T) {
	file := filepath.Join(testtool.Root(), "docs", "doubts.md")
	const marker = "<!-- The rest is written by go test ./cmd/detvet -run Doubts -update. -->\n"
	old := testtool.Read(t, file)
	page, _, _ := strings.Cut(old, marker)
	page += marker
	for i, d := range guess.All() {
		e := d.Entry()
		if i == 0 || guess.All()[i-1].Entry().Rule != e.Rule {
			page += fmt.Sprintf("\n## Rule: %s\n\n%s\n", e.Rule, e.Rule.Question())
		}
		page += fmt.Sprintf("\n### %s\n\n%s%s. %s\n\n```go%s\n```\n", e.Name, strings.ToUpper(e.Reason[:1]), e.Reason[1:], e.Advice, e.Example)
	}
	if *update {
		if err := os.WriteFile(file, []byte(page), 0o666); err != nil {
			t.Fatal(err)
		}
	} else if page != old {
		t.Error("docs/doubts.md is out of date; run this test with -update")
	}
}
