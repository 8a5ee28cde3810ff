package mapiter

import (
	"encoding/xml"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"text/template"

	"example.com/cases/in"
)

func checkResorts(names []string) bool { return len(names) > 0 }

func sortOfCheck(names []string) bool { return len(names) > 0 }

func LeakyPastFunctionsThatOnlySoundLikeSorts() in.Result {
	names := slices.Collect(maps.Keys(in.Counts())) // want `map order of .* reaches the hash in sha256\.Sum256`
	checkResorts(names)
	sortOfCheck(names)
	return in.Hash(names...)
}

type Blogger struct{ out io.Writer }

func (b Blogger) Print(text string) { fmt.Fprint(b.out, text) }

func LeakyByABlogger() in.Result {
	return in.Capture(func(w io.Writer) {
		for name := range in.Counts() { // want `reaches the output of fmt\.Fprint`
			Blogger{w}.Print(name)
		}
	})
}

type tidyRoster struct{ members []string }

func (r *tidyRoster) Tidy() { slices.Sort(r.members) }

type Roster struct{ members []string }

func (r *Roster) Fill() { r.members = slices.Collect(maps.Keys(in.Counts())) } // want `reaches the text that Text returns`

func (r *Roster) Text() string { return strings.Join(r.members, ",") }

type feed struct {
	OnlyXML  []string `json:"-" xml:"a"`
	OnlyJSON []string `json:"b" xml:"-"`
}

func LeakyFieldThatOnlyJSONSkips() in.Result {
	data, _ := xml.Marshal(feed{OnlyXML: slices.Collect(maps.Keys(in.Counts()))}) // want `reaches the encoder in xml\.Marshal`
	return in.Result{Text: string(data)}
}

func CleanFieldThatXMLSkips() in.Result {
	data, _ := xml.Marshal(feed{OnlyJSON: slices.Collect(maps.Keys(in.Counts()))})
	return in.Result{Text: string(data)}
}

type importSpec struct{ Alias, Path string }

type importList struct{ Imports []*importSpec }

func (l *importList) has(alias string) bool {
	return slices.ContainsFunc(l.Imports, func(spec *importSpec) bool { return spec.Alias == alias })
}

func (l *importList) add(path, alias string) {
	for l.has(alias) {
		alias += "_"
	}
	l.Imports = append(l.Imports, &importSpec{alias, path})
	slices.SortFunc(l.Imports, func(a, b *importSpec) int { return strings.Compare(a.Path, b.Path) })
}

var importsTemplate = template.Must(template.New("").Parse("{{range .Imports}}{{.Alias}} {{.Path}}\n{{end}}"))

func LeakyAliasesOfSortedImports() in.Result {
	var list importList
	for path := range in.Counts() { // want `decides the numbers that reach the encoder`
		list.add(path, "pkg")
	}
	return in.Capture(func(w io.Writer) { importsTemplate.Execute(w, list) })
}
