package mapiter

import (
	"encoding/xml"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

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
